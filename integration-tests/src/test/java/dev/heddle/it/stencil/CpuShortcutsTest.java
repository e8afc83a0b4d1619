package dev.heddle.it.stencil;

import static dev.heddle.annotations.Edge.CLAMP;
import static dev.heddle.annotations.Edge.CONSTANT;
import static dev.heddle.annotations.Edge.WRAP;

import dev.heddle.annotations.Boundary;
import dev.heddle.annotations.Index;
import dev.heddle.annotations.State;
import dev.heddle.annotations.Stencil;
import dev.heddle.it.support.Cpus;
import dev.heddle.it.support.Layout;
import dev.heddle.it.support.OnTheCpu;
import dev.heddle.it.support.Reflection;
import java.util.List;
import java.util.Random;

/** The shortcuts that the CPU takes for some data or shapes only, on both sides of where each applies. */
class CpuShortcutsTest {
    record History(float now, float before, float earlier, float copy) {}

    /** Eight cells of 0 and 1 add up within a byte. Larger ones need not. */
    @Stencil
    static byte majority(@State @Boundary(WRAP) byte[][] u, @Index int y, @Index int x) {
        int around = u[y - 1][x - 1] + u[y - 1][x] + u[y][x + 1] + u[y + 1][x] + 2 * u[y + 1][x + 1];
        return (byte) (around > 3 || around == 1 ? 1 : 0);
    }

    @Stencil
    static byte walled(@State @Boundary(value = CONSTANT, fill = 100) byte[][] u, @Index int y, @Index int x) {
        int around = u[y - 1][x - 1] + u[y - 1][x] + u[y][x + 1] + u[y + 1][x] + 2 * u[y + 1][x + 1];
        return (byte) (around > 3 || around == 1 ? 1 : 0);
    }

    /** Two states take over from the first, and one from one of those. */
    @Stencil
    static History history(
            @State @Boundary(CLAMP) float[][] now,
            @State @Boundary(CLAMP) float[][] before,
            @State @Boundary(CLAMP) float[][] earlier,
            @State @Boundary(CLAMP) float[][] copy,
            @Index int y,
            @Index int x) {
        float next = 0.5f * now[y - 1][x + 1] + 0.25f * before[y][x] - 0.125f * earlier[y][x] + 0.375f * copy[y][x];
        return new History(next, now[y][x], before[y][x], now[y][x]);
    }

    @OnTheCpu
    void byteSumsStayExactWhereverACellOrTheFillIsLarge() {
        try (Cpus cpus = new Cpus("schedule=temporal", "schedule=temporal tile=3,9,1,128")) {
            for (String name : List.of("majority", "walled")) {
                for (int large = 0; large < 4; large++) {
                    Run run = Run.from(subject(name), bitsWithLargeCells(large));
                    cpus.each(device -> run.checkSteps(device, Layout.WHOLE, 2, 3, 7));
                }
            }
        }
    }

    @OnTheCpu
    void statesThatOnlyTakeOverFromOthersHoldTheirEarlierValues() {
        try (Cpus cpus = new Cpus("schedule=direct", "schedule=temporal")) {
            Subject history = subject("history");
            for (Run run : List.of(new Run(history, 9, 70), Run.within(history, new int[] {9, 70}, 0))) {
                for (Layout layout : List.of(Layout.WHOLE, Layout.WINDOW)) {
                    cpus.each(device -> run.checkSteps(device, layout, 1, 2, 3, 4, 7));
                }
            }
        }
    }

    @OnTheCpu
    void planesTooLargeForTheCacheAreSteppedInBands() {
        try (Cpus cpus = new Cpus("schedule=direct threads=1", "schedule=direct threads=3")) {
            int[] shape = {3, 37, 2100};
            for (Run run : List.of(new Run(Subject.TRIO, shape), Run.within(Subject.TRIO, shape, 1))) {
                cpus.each(device -> run.checkSteps(device, Layout.WHOLE, 1));
            }
        }
    }

    private static Subject subject(String name) {
        return new Subject(Reflection.method(CpuShortcutsTest.class, name), 1);
    }

    private static byte[][] bitsWithLargeCells(int large) {
        Random random = new Random(large);
        byte[][] cells = new byte[29][333];
        for (byte[] row : cells) {
            for (int x = 0; x < row.length; x++) {
                row[x] = (byte) random.nextInt(2);
            }
        }
        for (int i = 0; i < large * large; i++) {
            cells[random.nextInt(cells.length)][random.nextInt(cells[0].length)] = (byte) (i % 2 == 0 ? 100 : -128);
        }
        return cells;
    }
}
