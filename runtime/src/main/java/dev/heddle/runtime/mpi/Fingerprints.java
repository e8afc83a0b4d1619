package dev.heddle.runtime.mpi;

import dev.heddle.runtime.backend.Command;
import dev.heddle.runtime.backend.Launch;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.mpi.grid.SplitStorage;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Numbers for the arguments of a call, which are equal on the processes that pass the same ones. */
final class Fingerprints {
    private Fingerprints() {}

    static long of(@Nullable View view) {
        if (view == null) {
            return 0;
        }
        long print = mix(SplitStorage.of(view).number(), view.offset());
        for (int axis = 0; axis < view.rank(); axis++) {
            print = mix(mix(print, view.extent(axis)), view.stride(axis));
        }
        return print;
    }

    static long of(Launch launch) {
        long print = launch.descriptor().signature().hashCode();
        for (View array : launch.arrays()) {
            print = mix(print, of(array));
        }
        for (View output : launch.outputs()) {
            print = mix(print, of(output));
        }
        for (long scalar : launch.scalars()) {
            print = mix(print, scalar);
        }
        for (int axis = 0; axis < launch.space().rank(); axis++) {
            print = mix(mix(print, launch.space().lower(axis)), launch.space().upper(axis));
        }
        return print;
    }

    static long of(List<Command> chain) {
        long print = 0;
        for (Command command : chain) {
            if (command instanceof Command.OfKernel kernel) {
                print = mix(print, of(kernel.launch()));
            } else {
                print = mix(
                        mix(print, of(command.written().get(0))),
                        command instanceof Command.Fill fill
                                ? fill.bits()
                                : of(command.read().get(0)));
            }
        }
        return print;
    }

    private static long mix(long print, long next) {
        return Long.rotateLeft(print * 0x9E3779B97F4A7C15L, 31) + next;
    }
}
