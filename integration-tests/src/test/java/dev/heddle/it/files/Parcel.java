package dev.heddle.it.files;

import dev.heddle.it.support.Primitive;

/** A record with all that one can have: several widths, a record, an enum, and a name outside Latin-1. */
@SuppressWarnings("UnicodeInCode")
record Parcel(double mass, Flow flow, Phase phase, short ρ) {
    record Flow(float u, boolean wet) {}

    enum Phase {
        ICE,
        WATER,
        STEAM
    }

    static Parcel[][] grid(int rows, int columns) {
        Parcel[][] all = new Parcel[rows][columns];
        for (int i = 0; i < rows * columns; i++) {
            all[i / columns][i % columns] = new Parcel(
                    Double.longBitsToDouble(Bits.of(Primitive.DOUBLE, i)),
                    new Flow(
                            Float.intBitsToFloat((int) Bits.of(Primitive.FLOAT, i)), Bits.of(Primitive.BOOLEAN, i) > 0),
                    Phase.values()[i % 3],
                    (short) Bits.of(Primitive.SHORT, i));
        }
        return all;
    }
}
