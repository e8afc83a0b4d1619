package dev.heddle.it.stencil;

import dev.heddle.it.support.Cpus;
import dev.heddle.it.support.Layout;
import dev.heddle.it.support.OnTheCpu;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The CPU's own ways through a stencil: threads, time tiles, grids in several arrays, and loops chosen by length. */
class CpuStencilTest {
    private static final String[] TILES = Stream.of(
                    "tile=1,1,1,1",
                    "tile=2,1,1,1",
                    "tile=2,3,2,17",
                    "tile=3,2,5,7",
                    "tile=4,100,1,50",
                    "tile=5,4,100,4000",
                    "tile=7,5,3,16",
                    "tile=64,3,3,3",
                    "tile=64,100,100,4000")
            .flatMap(tile -> Stream.of(tile + " schedule=temporal", tile + " schedule=interleaved"))
            .toArray(String[]::new);

    @OnTheCpu
    void timeTilesOfAnyShapeAndDepthEqualSingleSteps() {
        int[][] shapes = {{1}, {3}, {211}, {1, 1}, {2, 3}, {3, 70}, {17, 2}, {14, 61}, {1, 2, 1}, {2, 9, 3}, {7, 8, 23}
        };
        try (Cpus cpus = new Cpus(TILES)) {
            Subject.each(shapes, (subject, shape) -> {
                Run run = new Run(subject, shape);
                cpus.each(device -> run.checkSteps(device, Layout.WHOLE, 2, 3, 8));
            });
        }
    }

    @OnTheCpu
    void timeTilesKeepToARegionOrView() {
        try (Cpus cpus = new Cpus(TILES)) {
            Subject.each(new int[][] {{90}, {12, 25}, {6, 7, 9}}, (subject, shape) -> {
                for (int variant = 0; variant < 3; variant++) {
                    Run run = Run.within(subject, shape, variant);
                    Layout layout = List.of(Layout.WINDOW, Layout.STEPPED, Layout.TRANSPOSED)
                            .get(variant);
                    cpus.each(device -> run.checkSteps(device, layout, 5));
                }
            });
        }
    }

    @OnTheCpu
    void everyThreadCountGivesTheMethodsBits() {
        try (Cpus cpus = Cpus.withThreadCounts();
                Cpus tiled = new Cpus("threads=7 tile=3,5,4,40")) {
            for (Run run : List.of(new Run(Subject.DOUBLES, 240_007), new Run(Subject.FLOATS, 401, 599))) {
                cpus.each(device -> run.checkNewGrids(device, Layout.WHOLE));
            }
            List<Run> stepped = List.of(
                    new Run(Subject.LONGS, 24_007),
                    new Run(Subject.INTS, 149, 163),
                    new Run(Subject.WAVE, 151, 167),
                    new Run(Subject.SHORTS, 23, 29, 37));
            for (Run run : stepped) {
                cpus.each(device -> run.checkSteps(device, Layout.WHOLE, 10));
                tiled.each(device -> run.checkSteps(device, Layout.WHOLE, 10));
            }
        }
    }

    @OnTheCpu
    void rowsAroundEveryLengthAtWhichTheLoopChanges() {
        try (Cpus cpus = new Cpus("threads=2")) {
            for (int size : new int[] {16, 48, 96, 256, 2048, 4096, 32_768}) {
                // The edges' cells may be left to another loop, so the lengths run on past the threshold.
                for (int length = size - 1; length <= size + (size <= 96 ? 10 : 1); length++) {
                    Subject.each(
                            size <= 4096 ? new int[][] {{length}, {3, length}} : new int[][] {{length}},
                            (subject, shape) -> {
                                Run run = new Run(subject, shape);
                                cpus.each(device -> run.checkSteps(device, Layout.WHOLE, 1, 2));
                            });
                }
            }
        }
    }

    /** The JVM form takes these in blocks of rows: more than one block or patch holds, and along any axis. */
    @OnTheCpu
    void manyShortRowsInEveryLayout() {
        try (Cpus cpus = new Cpus("code=jvm threads=1", "code=jvm threads=3 chunk=1000")) {
            Subject.each(new int[][] {{1500, 3}, {95, 47}, {40, 3, 2}, {2, 35, 2, 3}}, (subject, shape) -> {
                for (Run run : List.of(new Run(subject, shape), Run.within(subject, shape, 1))) {
                    for (Layout layout : Layout.values()) {
                        cpus.each(device -> run.checkInto(device, layout, Set.of()));
                    }
                    cpus.each(device -> run.checkIntoItsOwnInputs(device, Layout.WHOLE));
                }
            });
        }
    }

    @OnTheCpu
    void gridsThatSpanSeveralArraysAreReadWrittenAndStepped() {
        try (Cpus cpus = Cpus.withSmallChunks();
                Cpus tiled = new Cpus("chunk=100 tile=3,4,3,20")) {
            Subject.each(new int[][] {{9, 53}, {4, 5, 19}, {2, 3, 4, 17}}, (subject, shape) -> {
                Run run = new Run(subject, shape);
                for (Layout layout : List.of(Layout.WHOLE, Layout.TRANSPOSED)) {
                    cpus.each(device -> run.checkInto(device, layout, Set.of()));
                    cpus.each(device -> run.checkSteps(device, layout, 3));
                    tiled.each(device -> run.checkSteps(device, layout, 3));
                }
            });
        }
    }

    @OnTheCpu
    void aReshapedRowMayRunFromOneArrayIntoTheNext() {
        try (Cpus cpus = new Cpus("chunk=50", "chunk=50 tile=2,3,1,30")) {
            Subject.each(new int[][] {{840}, {8, 105}, {4, 3, 70}}, (subject, shape) -> {
                Run run = new Run(subject, shape);
                cpus.each(device -> run.checkInto(device, Layout.REFOLDED, Set.of()));
                cpus.each(device -> run.checkSteps(device, Layout.REFOLDED, 1, 2, 3));
            });
        }
    }
}
