package dev.heddle.library;

/** How {@link Points} weigh the cells around them, along each axis. A point at a whole coordinate has that one cell. */
public enum Interpolation {
    /** The nearest cell, and the higher one of two. */
    NEAREST(1),

    /** The two cells on either side. */
    LINEAR(2),

    /** A Kaiser-windowed sinc over eight cells, for waves with four or more cells to a wavelength. */
    SINC(8);

    /** From Hicks, "Arbitrary source and receiver positioning in finite-difference schemes" (2002). */
    private static final double KAISER = 6.31;

    /** Past this term the series of I0 no longer changes. */
    private static final int BESSEL_TERMS = 20;

    /** The most cells that a point has along an axis. */
    final int width;

    Interpolation(int width) {
        this.width = width;
    }

    int cells(double position) {
        return position == Math.floor(position) ? 1 : width;
    }

    double firstCell(double position) {
        int below = width / 2 - 1;
        return cells(position) == 1 ? (double) Math.round(position) : Math.floor(position) - below;
    }

    /** Of one of a point's cells, which is so far from it. */
    double weight(double distance) {
        if (this == NEAREST || distance == 0) {
            return 1;
        } else if (this == LINEAR) {
            return 1 - distance;
        }
        double angle = Math.PI * distance;
        double part = 2 * distance / width;
        return PortableMath.sin(angle) / angle * (bessel(KAISER * Math.sqrt(1 - part * part)) / bessel(KAISER));
    }

    /** I0, the modified Bessel function. */
    private static double bessel(double x) {
        double sum = 1;
        double term = 1;
        for (int k = 1; k <= BESSEL_TERMS; k++) {
            term *= x * x / (4 * k * k);
            sum += term;
        }
        return sum;
    }
}
