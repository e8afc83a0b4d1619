package dev.heddle.runtime.tuning;

import dev.heddle.runtime.backend.Backend;
import dev.heddle.runtime.backend.Command;
import dev.heddle.runtime.backend.Launch;
import dev.heddle.runtime.format.CompiledKernel;
import dev.heddle.runtime.format.ElementType;
import java.util.List;
import java.util.Optional;

/** A back end whose launches can be steered and timed. */
public interface Tunable extends Backend {
    /** The type by which a launch's profile is looked up: the widest that it reads or writes, floats before integers. */
    static ElementType elementType(Launch launch) {
        ElementType widest = launch.descriptor().results().get(0).type();
        for (int array = 0; array < launch.arrays().size(); array++) {
            ElementType type = launch.arrays().get(array).type();
            widest = type.compareTo(widest) > 0 ? type : widest;
        }
        return widest;
    }

    Steering steering();

    @Override
    default Optional<Command.Failed> runAll(List<Command> commands) {
        return runAll(commands, () -> this);
    }

    /** The same under supervision. */
    default Optional<Command.Failed> runAll(List<Command> commands, Chains chains) {
        return Command.runInTurn(commands, chains.alone());
    }

    /** The same for all devices on which a launch takes the same time, whatever their ordinals. */
    String model();

    /** The built-in profile from which defaults follow for cells of this type, and whether it was measured. */
    String profile(ElementType type);

    /**
     * The schedules worth asking for. One that turns out not to apply has no effect.
     *
     * @param steps 0 unless the call is {@code Steps}
     */
    List<String> schedules(Launch launch, int steps);

    /** Which of a kernel's forms runs, and why, on a device that has several; else empty. */
    default String form(CompiledKernel kernel) {
        return "";
    }

    /** The same for one call, whose arguments may rule a form out. */
    default String form(Launch launch) {
        return form(launch.kernel());
    }

    /**
     * Tells the profiler which slow paths the launch took that has just ended.
     *
     * @param steps 0 unless the call is {@code Steps}
     * @param schedule the one that it took
     */
    void explain(Launch launch, int steps, String schedule, Causes causes);

    /** Whether kernels are bytecode, which runs slowly until the JIT compiler has seen enough of it. */
    boolean warmsUp();

    /** Loads a kernel's code, so that this is not timed. */
    void prepare(Launch launch);

    /** Waits for queued work, and leaves a kernel's failure to the call that would have thrown it. */
    void await();
}
