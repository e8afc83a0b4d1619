package dev.heddle.it.files;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.it.support.ChildProcess;
import dev.heddle.it.support.MpiLauncher;
import dev.heddle.it.support.Tools;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A simulation that is stopped, and started again from its checkpoint. */
class RestartIT {
    private Checkpoint checkpoint;

    @BeforeEach
    void startAnew(@TempDir Path directory) {
        checkpoint = new Checkpoint(directory.resolve("u.npy"));
    }

    /** It is killed when a draft is seen beside a checkpoint, until that has left one behind. */
    @Test
    void killedAsItWritesItEndsWithTheSameBits() throws IOException {
        Tools.requireLinux();
        for (int kills = 0; kills < 2 || !checkpoint.hasDraft(); kills++) {
            assertThat(kills).as("kills that came too late").isLessThan(30);
            int earlier = checkpoint.step();
            ChildProcess doomed = checkpoint.program("cpu", Checkpoint.NEVER).whileRunning(process -> {
                checkpoint.awaitProgress(process);
                while (process.isAlive() && !checkpoint.hasDraft()) {
                    Thread.onSpinWait();
                }
                process.destroyForcibly();
            });
            assertThat(doomed.run().failure()).contains("from step " + earlier + "\n");
        }
        int saved = checkpoint.step();
        assertThat(checkpoint.program("cpu", saved + 3).run().success()).contains("from step " + saved + "\n");
        checkpoint.assertHoldsStep(saved + 3);
    }

    /** {@link HostsIT} goes from three processes to two. */
    @Test
    void aCheckpointOpensOnAnyNumberOfProcesses() throws IOException {
        checkpoint.program("cpu", 1).run().success();
        ChildProcess job = MpiLauncher.MPICH.start(4, checkpoint.program("mpi:cpu", 3));
        assertThat(job.run().success()).contains("from step 1\n");
        assertThat(checkpoint.program("cpu", 4).run().success()).contains("from step 3\n");
        checkpoint.assertHoldsStep(4);
    }
}
