package dev.heddle.it.files;

import static dev.heddle.it.files.Stirring.COLUMNS;
import static dev.heddle.it.files.Stirring.ROWS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.heddle.it.support.ChildJvm;
import dev.heddle.it.support.ChildProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** The file of a run of {@link Stirring}, as a test sees it from outside. */
record Checkpoint(Path file) {
    static final int NEVER = Integer.MAX_VALUE;

    ChildProcess program(String device, int lastStep) {
        return ChildProcess.of(ChildProcess.jdkTool("java"), "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC")
                .with("--enable-native-access=ALL-UNNAMED", "-Dheddle.device=" + device)
                .with("-cp", ChildJvm.CLASS_PATH, Stirring.class.getName(), file, lastStep);
    }

    /** Fails if the file is there and is not whole. */
    int step() throws IOException {
        if (!Files.exists(file)) {
            return 0;
        }
        byte[] cells = NpyBytes.cells(file);
        assertThat(cells.length).isEqualTo(8 * ROWS * COLUMNS);
        return Bits.littleEndian(cells).getInt();
    }

    /** Returns when a program has saved a further step, or has ended. */
    void awaitProgress(Process program) throws IOException, InterruptedException {
        int earlier = step();
        while (program.isAlive() && step() == earlier) {
            Thread.sleep(20);
        }
    }

    boolean hasDraft() throws IOException {
        return NpyBytes.names(file.getParent()).stream()
                .anyMatch(name -> name.endsWith(".part")
                        && file.resolveSibling(name).toFile().length() > 0);
    }

    /** Compares it with a plain loop that never stopped. */
    void assertHoldsStep(int step) throws IOException {
        assertArrayEquals(plainLoop(step), NpyBytes.cells(file));
        assertThat(hasDraft()).isFalse();
    }

    /** The method sees each cell in the middle of its wrapped neighbours. */
    private static byte[] plainLoop(int steps) {
        int[][][] u = Stirring.start();
        int[][][] around = new int[2][3][3];
        for (int step = 0; step < steps; step++) {
            int[][][] next = new int[2][ROWS][COLUMNS];
            for (int cell = 0; cell < ROWS * COLUMNS; cell++) {
                int y = cell / COLUMNS, x = cell % COLUMNS;
                for (int i = 0; i < 18; i++) {
                    around[i / 9][i / 3 % 3][i % 3] =
                            u[i / 9][Math.floorMod(y + i / 3 % 3 - 1, ROWS)][Math.floorMod(x + i % 3 - 1, COLUMNS)];
                }
                int[] stirred = Stirring.stir(around, 1, 1);
                next[0][y][x] = stirred[0];
                next[1][y][x] = stirred[1];
            }
            u = next;
        }
        byte[] bytes = new byte[8 * ROWS * COLUMNS];
        Stream.of(u).flatMap(Stream::of).forEach(Bits.littleEndian(bytes).asIntBuffer()::put);
        return bytes;
    }
}
