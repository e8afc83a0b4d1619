package dev.heddle.runtime.spi.cpu;

/** Thrown by a kernel where Java would throw. The runtime turns it into the exception of that site. */
public final class KernelFault extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final int site;

    public KernelFault(int site) {
        super(null, null, false, false);
        this.site = site;
    }

    public int site() {
        return site;
    }

    public static void unless(boolean condition, int site) {
        if (!condition) {
            throw new KernelFault(site);
        }
    }

    /** The subscript, if it is in range. */
    public static int checked(int subscript, int extent, int site) {
        unless(Edges.inside(subscript, extent), site);
        return subscript;
    }
}
