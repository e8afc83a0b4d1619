package dev.heddle.runtime.mpi;

import dev.heddle.runtime.backend.Backend;
import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.HostCells;
import dev.heddle.runtime.backend.Launch;
import dev.heddle.runtime.backend.Storage;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.format.ElementType;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * This process's own device, made never to throw. The other processes count on its messages whatever happens here, so
 * a call goes on to its end, and the first failure is kept until the processes next compare notes.
 */
final class LocalDevice {
    private final Backend backend;
    private @Nullable RuntimeException failure;

    /** Stands for memory that could not be had. Work on it is left out. */
    private record Missing(ElementType type, long size) implements Storage {}

    LocalDevice(Backend backend) {
        this.backend = backend;
    }

    /** For calls whose failure the caller deals with. */
    Backend unguarded() {
        return backend;
    }

    /** A dense grid that may hold anything. */
    View allocate(ElementType type, int... shape) {
        try {
            return View.dense(backend.allocate(type, shape, false), shape);
        } catch (RuntimeException e) {
            keep(e);
            return View.dense(new Missing(type, new Box(new int[shape.length], shape).size()), shape);
        }
    }

    void free(Storage storage) {
        if (!(storage instanceof Missing)) {
            attempt(() -> backend.free(storage));
        }
    }

    void fill(View target, long bits) {
        if (exists(target)) {
            attempt(() -> backend.fill(target, bits));
        }
    }

    void copy(View source, View target) {
        if (exists(source) && exists(target)) {
            attempt(() -> backend.copy(source, target));
        }
    }

    void upload(HostCells source, View target) {
        if (exists(target)) {
            attempt(() -> backend.upload(source, target));
        }
    }

    /** A GPU reports an earlier kernel's failure in place of copying, and these cells may be needed all the same. */
    void download(View source, HostCells target) {
        if (exists(source) && !attempt(() -> backend.download(source, target))) {
            attempt(() -> backend.download(source, target));
        }
    }

    void run(Launch launch) {
        if (canRun(launch)) {
            attempt(() -> backend.run(launch));
        }
    }

    void filter(Launch launch, IntFunction<View> result) {
        if (canRun(launch)) {
            attempt(() -> backend.filter(launch, result));
        }
    }

    void scanFrom(List<View> before, Launch launch) {
        if (canRun(launch) && before.stream().allMatch(LocalDevice::exists)) {
            attempt(() -> backend.scanFrom(before, launch));
        }
    }

    void steps(Launch launch, int steps) {
        if (canRun(launch)) {
            attempt(() -> backend.steps(launch, steps));
        }
    }

    void synchronize() {
        attempt(backend::synchronize);
    }

    /** Says whether the action succeeded. */
    boolean attempt(Runnable action) {
        try {
            action.run();
            return true;
        } catch (RuntimeException e) {
            keep(e);
            return false;
        }
    }

    Optional<RuntimeException> takeFailure() {
        Optional<RuntimeException> first = Optional.ofNullable(failure);
        failure = null;
        return first;
    }

    private void keep(RuntimeException next) {
        failure = failure == null ? next : failure;
    }

    private static boolean canRun(Launch launch) {
        return launch.arrays().stream().allMatch(LocalDevice::exists)
                && launch.outputs().stream().allMatch(LocalDevice::exists);
    }

    private static boolean exists(@Nullable View view) {
        return view == null || !(view.storage() instanceof Missing);
    }
}
