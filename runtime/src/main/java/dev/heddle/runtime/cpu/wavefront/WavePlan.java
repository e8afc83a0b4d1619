package dev.heddle.runtime.cpu.wavefront;

/** How the passes of a native launch cut its index space. */
public final class WavePlan {
    private final WaveAxis[] axes;
    private final int depth;
    private final int threads;
    private final boolean streams;

    WavePlan(WaveAxis[] axes, int depth, int threads, boolean streams) {
        this.axes = axes;
        this.depth = depth;
        this.threads = threads;
        this.streams = streams;
    }

    /** The axis along which the tiles of a band follow each other, as the rows of a vector entry do. */
    static int streamed(int rank) {
        return Math.max(0, rank - 3);
    }

    /** The most steps of a pass. */
    public int depth() {
        return depth;
    }

    WaveAxis[] axes() {
        return axes;
    }

    int streamed() {
        return streamed(axes.length);
    }

    int threads() {
        return threads;
    }

    /** Whether stores bypass the caches. */
    boolean streams() {
        return streams;
    }
}
