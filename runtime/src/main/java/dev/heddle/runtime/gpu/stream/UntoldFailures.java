package dev.heddle.runtime.gpu.stream;

import dev.heddle.runtime.backend.Launch;
import dev.heddle.runtime.format.FailureReport;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** For each thread, the first failure that has been found among its calls and not yet thrown at it. */
final class UntoldFailures {
    /** The cause is what other threads are shown. The caller gets an exception with its own stack. */
    private record Failure(Launch launch, FailureReport report, RuntimeException cause) {}

    private final Map<Thread, Failure> byCaller = new ConcurrentHashMap<>();

    RuntimeException add(Thread caller, Launch launch, FailureReport report) {
        Failure failure = new Failure(launch, report, launch.failure(report));
        byCaller.putIfAbsent(caller, failure);
        return failure.cause();
    }

    @Nullable
    RuntimeException causeFor(Thread caller) {
        Failure failure = byCaller.isEmpty() ? null : byCaller.get(caller);
        return failure == null ? null : failure.cause();
    }

    void throwOwn() {
        Failure failure = byCaller.isEmpty() ? null : byCaller.remove(Thread.currentThread());
        if (failure != null) {
            throw failure.launch().failure(failure.report());
        }
    }

    /** For when no other call will come. */
    void throwAny() {
        throwOwn();
        if (!byCaller.isEmpty()) {
            throw byCaller.values().iterator().next().cause();
        }
    }
}
