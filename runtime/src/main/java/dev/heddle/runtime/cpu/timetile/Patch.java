package dev.heddle.runtime.cpu.timetile;

/** A rectangle of one plane of a time tile. */
record Patch(int yFrom, int yTo, int xFrom, int xTo) {
    int rows() {
        return yTo - yFrom;
    }
}
