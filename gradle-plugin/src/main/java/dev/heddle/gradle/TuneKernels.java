package dev.heddle.gradle;

import dev.heddle.toolchain.BuildFailure;
import dev.heddle.toolchain.BuildLog;
import dev.heddle.toolchain.TuningRun;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.gradle.api.GradleException;
import org.gradle.api.file.RegularFileProperty;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.JavaExec;
import org.gradle.api.tasks.TaskAction;
import org.gradle.api.tasks.UntrackedTask;

/** Runs a main class with tuning switched on. */
@UntrackedTask(because = "it times the machine, and each run goes on from the last")
public abstract class TuneKernels extends JavaExec {
    /** The file that gets the results. */
    @Internal
    public abstract RegularFileProperty getTuning();

    /** What {@code Device.open()} opens. */
    @Internal
    public abstract Property<String> getDevice();

    /** The most time for one kernel at one shape. */
    @Internal
    public abstract Property<String> getSeconds();

    /** The most time for all of them. */
    @Internal
    public abstract Property<String> getTotalSeconds();

    /** Whether the program may be another project's. */
    @Internal
    public abstract Property<Boolean> getProgramIsOptional();

    @Override
    @TaskAction
    public void exec() {
        try {
            if (getProgramIsOptional().get() && !TuningRun.canRun(getMainClass().getOrNull(), getClasspath())) {
                getLogger()
                        .lifecycle(
                                "This project has no {} to tune", getMainClass().getOrElse("main class"));
                return;
            }
            TuningRun run = TuningRun.of(
                    getMainClass().getOrNull(), getTuning().get().getAsFile().toPath());
            systemProperties(run.systemProperties(
                    getDevice().getOrNull(),
                    getSeconds().getOrNull(),
                    getTotalSeconds().getOrNull()));
            try {
                super.exec();
            } finally {
                run.removeLock();
            }
            run.conclude(
                    getExecutionResult().get().getExitValue(),
                    new BuildLog(getLogger()::info, getLogger()::lifecycle, getLogger()::warn));
        } catch (BuildFailure e) {
            throw new GradleException(e.getMessage());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
