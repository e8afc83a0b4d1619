package dev.heddle.it.files;

import static dev.heddle.it.support.MpiLauncher.MPICH;
import static dev.heddle.it.support.MpiLauncher.OPEN_MPI;
import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.it.support.ChildProcess;
import dev.heddle.it.support.MpiLauncher;
import dev.heddle.it.support.Tools;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A job on three {@link Hosts} loses the last, and goes on from its checkpoint on the other two. */
class HostsIT {
    private static final int LOST = 3;

    private Hosts hosts;
    private Checkpoint checkpoint;

    @BeforeEach
    void createHosts(@TempDir Path directory) throws IOException {
        checkpoint = new Checkpoint(directory.resolve("u.npy"));
        hosts = new Hosts(directory);
        hosts.create(3);
    }

    @AfterEach
    void deleteHosts() {
        if (hosts != null) {
            hosts.close();
        }
    }

    @Test
    void losingAHostEndsTheJobWithAMessageAndLeavesItsCheckpoint() throws IOException, InterruptedException {
        assertThat(lose(MPICH, job -> killAll())).containsPattern("\\[mpiexec@.* error waiting for");
        if (Tools.LONG) {
            // It may first notice the end of the connection, or that of the remote shell.
            assertThat(lose(OPEN_MPI, job -> killAll())).containsPattern("ORTE (has lost communication|was unable)");
        }
        assertThat(lose(OPEN_MPI, this::stallAndThenFallSilent)).contains("lost communication", Hosts.address(LOST));

        ChildProcess watched = checkpoint
                .program("mpi:cpu", Checkpoint.NEVER)
                .environment("JDK_JAVA_OPTIONS", "-Dheddle.mpi.silence=5");
        hosts.signal(LOST, "KILL");
        hosts.plugIn(LOST);
        assertThat(lose(MPICH, watched, job -> fallSilent())).contains("process 2 has been silent for 5 s");

        int saved = checkpoint.step();
        long received = hosts.bytesReceived(2);
        // Over TCP, MPICH 4.0 now and then hangs in MPI_Finalize.
        ChildProcess rest = hosts.start(OPEN_MPI, 2, checkpoint.program("mpi:cpu", saved + 20));
        assertThat(rest.run().success()).contains("from step " + saved + "\n");
        checkpoint.assertHoldsStep(saved + 20);
        assertThat(hosts.bytesReceived(2) - received).as("at least the halos").isGreaterThan(20 * 4 * Stirring.ROWS);
    }

    /** Stopping them first leaves none the time to report on another. */
    private void killAll() {
        hosts.signal(LOST, "STOP");
        hosts.signal(LOST, "KILL");
    }

    /** A host whose processes stand still does answer, and is waited for. One without power does neither. */
    private void stallAndThenFallSilent(Process job) throws IOException, InterruptedException {
        hosts.signal(LOST, "STOP");
        assertThat(job.waitFor(Hosts.KEEPALIVE_SECONDS + 2, SECONDS)).isFalse();
        hosts.signal(LOST, "CONT");
        checkpoint.awaitProgress(job);
        assertThat(job.isAlive()).as("the job outlives a stall").isTrue();
        fallSilent();
    }

    private void fallSilent() {
        hosts.unplug(LOST);
        hosts.signal(LOST, "STOP");
    }

    /** Gives the output of a job that meets with an accident once it is under way, and then must end on the other hosts. */
    private String lose(MpiLauncher launcher, ChildProcess.Meddler accident) throws InterruptedException {
        return lose(launcher, checkpoint.program("mpi:cpu", Checkpoint.NEVER), accident);
    }

    private String lose(MpiLauncher launcher, ChildProcess program, ChildProcess.Meddler accident)
            throws InterruptedException {
        String output = hosts.start(launcher, 3, program)
                .whileRunning(job -> {
                    checkpoint.awaitProgress(job);
                    if (job.isAlive()) {
                        accident.meddle(job);
                    }
                    assertThat(job.waitFor(3, MINUTES)).as("the job has ended").isTrue();
                })
                .run()
                .failure();
        for (int waits = 0; !hosts.isIdle(1) || !hosts.isIdle(2); waits++) {
            assertThat(waits).as("waits for the other hosts' processes to end").isLessThan(600);
            Thread.sleep(100);
        }
        assertThat(output).contains("from step ");
        return output;
    }
}
