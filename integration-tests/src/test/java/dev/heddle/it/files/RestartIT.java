package dev.heddle.it.files;

import static dev.heddle.it.files.Stirring.COLUMNS;
import static dev.heddle.it.files.Stirring.ROWS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.heddle.it.support.ChildJvm;
import dev.heddle.it.support.ChildProcess;
import dev.heddle.it.support.MpiLauncher;
import dev.heddle.it.support.Tools;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@link Stirring}, stopped and started again, against a plain loop that never stopped. */
class RestartIT {
    @TempDir
    private Path directory;

    /** It is killed when a draft is seen beside a checkpoint, until that has left a part of one behind. */
    @Test
    void aSimulationThatIsKilledAsItWritesEndsWithTheSameBits() throws IOException {
        Tools.requireLinux();
        for (int kills = 0; kills < 2 || !hasDraft(); kills++) {
            assertThat(kills).as("kills that came too late").isLessThan(20);
            int earlier = savedStep();
            assertThat(program("cpu", 100_000)
                            .whileRunning(process -> {
                                while (process.isAlive() && (savedStep() <= earlier || !hasDraft())) {
                                    Thread.sleep(1);
                                }
                                process.destroyForcibly();
                            })
                            .run()
                            .failure())
                    .isEqualTo("from step " + earlier + "\n");
        }
        int last = savedStep() + 3;
        assertThat(program("cpu", last).run().success()).isEqualTo("from step " + (last - 3) + "\n");
        assertArrayEquals(plainLoop(last), NpyBytes.cells(checkpoint()));
        assertThat(hasDraft()).isFalse();
    }

    @Test
    void aCheckpointOpensOnAnyNumberOfProcesses() throws IOException {
        assertThat(MpiLauncher.MPICH.start(4, program("mpi:cpu", 2)).run().success())
                .contains("from step 0");
        assertThat(MpiLauncher.OPEN_MPI.start(3, program("mpi:cpu", 4)).run().success())
                .contains("from step 2");
        assertThat(program("cpu", 5).run().success()).contains("from step 4");
        assertArrayEquals(plainLoop(5), NpyBytes.cells(checkpoint()));
    }

    private Path checkpoint() {
        return directory.resolve("u.npy");
    }

    private int savedStep() throws IOException {
        if (!Files.exists(checkpoint())) {
            return 0;
        }
        byte[] cells = NpyBytes.cells(checkpoint());
        assertThat(cells.length).isEqualTo(8 * ROWS * COLUMNS);
        return Bits.littleEndian(cells).getInt();
    }

    private boolean hasDraft() throws IOException {
        return NpyBytes.names(directory).stream()
                .anyMatch(name -> name.endsWith(".part")
                        && directory.resolve(name).toFile().length() > 0);
    }

    private ChildProcess program(String device, int lastStep) {
        return ChildProcess.of(ChildProcess.jdkTool("java"), "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC")
                .with("--enable-native-access=ALL-UNNAMED", "-Dheddle.device=" + device)
                .with("-cp", ChildJvm.CLASS_PATH, Stirring.class.getName(), checkpoint(), lastStep);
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
        ByteBuffer bytes = Bits.littleEndian(new byte[8 * ROWS * COLUMNS]);
        Stream.of(u).flatMap(Stream::of).forEach(bytes.asIntBuffer()::put);
        return bytes.array();
    }
}
