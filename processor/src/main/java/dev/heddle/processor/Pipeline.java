package dev.heddle.processor;

import dev.heddle.processor.diagnostics.Message;
import dev.heddle.processor.diagnostics.Problem;
import dev.heddle.processor.diagnostics.Reporter;
import dev.heddle.processor.frontend.FrontEnd;
import dev.heddle.processor.jvm.JvmCompiler;
import dev.heddle.processor.passes.Passes;
import dev.heddle.processor.signature.Signature;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.lang.model.element.ExecutableElement;

/** Takes the kernels of one compilation from typed trees to resources. */
final class Pipeline {
    /** A kernel that was neither compiled nor refused. That is Heddle's fault only if javac finds no error itself. */
    record Fault(ExecutableElement kernel, Problem problem) {}

    private record Lowered(Signature signature, Declaration declaration) {}

    /** Its files are empty if a method is too large for the JVM. */
    private record Started(Signature signature, CompletableFuture<Optional<Map<String, byte[]>>> files) {}

    /** Enough kernels to keep the threads busy, and few enough that their code never fills the heap. */
    private static final int AHEAD = 2 * Runtime.getRuntime().availableProcessors();

    private final FrontEnd frontEnd;
    private final Reporter reporter;
    private final Output output;
    private final Optional<KernelCache> cache;
    private final List<Fault> faults = new ArrayList<>();

    Pipeline(FrontEnd frontEnd, Reporter reporter, Output output) {
        this.frontEnd = frontEnd;
        this.reporter = reporter;
        this.output = output;
        this.cache = output.directory().flatMap(KernelCache::directoryFor).flatMap(KernelCache::in);
    }

    List<Fault> compile(List<Signature> kernels) {
        List<Lowered> lowered = new ArrayList<>();
        for (Signature signature : kernels) {
            guarded(signature, () -> lower(signature)).ifPresent(lowered::add);
        }
        if (reporter.hasErrors()) {
            return List.of();
        }
        ExecutorService threads = DeepStack.pool();
        try {
            Deque<Started> started = new ArrayDeque<>();
            for (Lowered kernel : lowered) {
                guarded(kernel.signature(), () -> new Started(kernel.signature(), start(kernel.declaration(), threads)))
                        .ifPresent(started::add);
                if (started.size() > AHEAD) {
                    finish(started.remove());
                }
            }
            started.forEach(this::finish);
        } finally {
            threads.shutdownNow();
        }
        return faults;
    }

    private Lowered lower(Signature signature) {
        FrontEnd.Lowered lowered = frontEnd.lower(signature)
                .orElseThrow(() -> new IllegalStateException("the front end met code that it does not understand"));
        if (JvmCompiler.isTooLarge(Passes.unoptimised(lowered.kernel()))) {
            reporter.error(signature.method(), Message.METHOD_TOO_LARGE.with());
        }
        return new Lowered(signature, Declaration.of(signature, lowered));
    }

    private CompletableFuture<Optional<Map<String, byte[]>>> start(Declaration declaration, Executor threads) {
        Optional<BiConsumer<String, String>> dump = output.dump(declaration.stem());
        if (dump.isPresent() || cache.isEmpty()) {
            // Dumps go through javac's filer, which is for this thread alone.
            return BackEnd.compile(declaration, dump, dump.isPresent() ? Runnable::run : threads);
        }
        return CompletableFuture.supplyAsync(() -> cache.get().entry(declaration), threads)
                .thenComposeAsync(entry -> reuse(entry, declaration, threads), threads);
    }

    private static CompletableFuture<Optional<Map<String, byte[]>>> reuse(
            KernelCache.Entry entry, Declaration declaration, Executor threads) {
        Optional<Map<String, byte[]>> kept = entry.read();
        return kept.isPresent()
                ? CompletableFuture.completedFuture(kept)
                : BackEnd.compile(declaration, Optional.empty(), threads).thenApply(files -> {
                    files.ifPresent(entry::write);
                    return files;
                });
    }

    private void finish(Started kernel) {
        Signature signature = kernel.signature();
        guarded(signature, () -> {
            kernel.files()
                    .join()
                    .ifPresentOrElse(
                            files -> output.kernel(signature.stem(), files),
                            () -> reporter.error(signature.method(), Message.METHOD_TOO_LARGE.with()));
            return kernel;
        });
    }

    /** A kernel on which a stage throws drops out, and the others go on. */
    private <T> Optional<T> guarded(Signature signature, Supplier<T> stage) {
        try {
            return Optional.of(stage.get());
        } catch (RuntimeException | StackOverflowError | AssertionError e) {
            Throwable thrown = e instanceof CompletionException ? Objects.requireNonNull(e.getCause()) : e;
            if (thrown instanceof UncheckedIOException) {
                reporter.error(
                        signature.method(),
                        Message.CANNOT_WRITE.with(signature.name(), String.valueOf(thrown.getCause())));
            } else {
                String origin = Stream.of(thrown.getStackTrace())
                        .limit(4)
                        .map(frame -> " at " + frame)
                        .collect(Collectors.joining());
                faults.add(new Fault(signature.method(), Message.INTERNAL.with(thrown + origin)));
            }
        }
        return Optional.empty();
    }
}
