package dev.heddle.runtime.cpu.wavefront;

/**
 * How one axis is cut for a pass of several steps.
 *
 * <p>It is cut into parts that run side by side. A part gives way at each seam by the skew with every step, so it needs
 * nothing from its neighbours, and is a trapezoid. The wedges that this leaves around the seams run afterwards. Either
 * is taken tile by tile, and each step of a tile lies one skew behind the step before.
 *
 * @param lower with {@code upper}, what is cut. Where it wraps, that is the whole axis, whose ends are one more seam.
 * @param skew at least how far a step reads along it, or 0 if it is neither cut nor tiled
 * @param unit the seams lie at multiples of this from {@code lower}
 */
record WaveAxis(int lower, int upper, int skew, boolean wraps, int parts, int tile, int unit) {
    /** A trapezoid or a wedge: where it starts and ends at the first step, and how far each end moves with a step. */
    record Piece(long from, int fromSlope, long to, int toSlope) {
        long from(int step) {
            return from + (long) fromSlope * step;
        }

        long to(int step) {
            return to + (long) toSlope * step;
        }
    }

    int span() {
        return upper - lower;
    }

    /** How many trapezoids, or how many wedges, a pass has. */
    int pieces(boolean wedges, int depth) {
        return !wedges ? parts : skew == 0 || depth == 1 ? 0 : wraps ? parts : parts - 1;
    }

    Piece piece(boolean wedge, int number) {
        if (wedge) {
            long seam = seam(wraps ? number : number + 1);
            return new Piece(seam, -skew, seam, skew);
        }
        return new Piece(
                seam(number),
                number == 0 && !wraps ? 0 : skew,
                seam(number + 1),
                number == parts - 1 && !wraps ? 0 : -skew);
    }

    /** The most steps that a pass can take before the wedges around a part meet. */
    int deepest() {
        if (skew == 0 || (parts == 1 && !wraps)) {
            return Integer.MAX_VALUE;
        }
        int shortest = parts == 1 ? span() : span() / unit / parts * unit;
        return shortest / (2 * skew) + 1;
    }

    private long seam(int number) {
        return number == parts ? upper : lower + (long) (span() / unit) * number / parts * unit;
    }
}
