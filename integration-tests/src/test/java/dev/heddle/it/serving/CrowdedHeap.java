package dev.heddle.it.serving;

import dev.heddle.it.serving.Workload.Contents;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import java.util.ArrayDeque;
import java.util.Deque;

/** A program that really fills the heap of its last process, and makes each call with a little more room until it succeeds. */
final class CrowdedHeap {
    private static final int PIECE_BYTES = 1 << 14;

    /** Twice as many are left at first: G1 needs a whole region even to make an exception. */
    private static final int PIECES_AT_ONCE = 48;

    private CrowdedHeap() {}

    public static void main(String[] workloads) {
        Contents start = Contents.random(512, 512);
        for (String name : workloads) {
            Workload workload = Workload.valueOf(name);
            Contents expected = workload.byLoops(start);
            try (Device device = Device.open()) {
                workload.call(device, device.zeros(int[][].class, 16, 16), device.zeros(int[][].class, 16, 16));
                int refusals = 0;
                Object result = null;
                Grid<int[][]> a = device.copyOf(start.a());
                Grid<int[][]> b = device.copyOf(start.b());
                while (result == null) {
                    Deque<byte[]> ballast = new ArrayDeque<>(1 << 13);
                    if (device.process() == device.processes() - 1) {
                        fill(ballast, PIECES_AT_ONCE * (refusals + 2));
                    }
                    try {
                        result = workload.call(device, a, b);
                        ballast.clear();
                    } catch (IllegalStateException e) {
                        ballast.clear();
                        if (!e.getMessage().contains("-Xmx")) {
                            throw e;
                        }
                        start.assertHeldBy(a, b, workload + " after " + e);
                        refusals++;
                    }
                }
                expected.assertHeldBy(a, b, name);
                expected.assertResult(result, name);
                System.out.println(workload + (refusals > 0 ? " was refused, and then right" : " was right"));
            }
        }
    }

    private static void fill(Deque<byte[]> ballast, int piecesLeft) {
        try {
            while (ballast.size() < Integer.MAX_VALUE) {
                ballast.push(new byte[PIECE_BYTES]);
            }
        } catch (OutOfMemoryError full) {
            for (int piece = 0; piece < piecesLeft; piece++) {
                ballast.pop();
            }
        }
    }
}
