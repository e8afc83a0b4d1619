package dev.heddle.processor;

import dev.heddle.processor.c.CpuSource;
import dev.heddle.processor.c.GpuSources;
import dev.heddle.processor.diagnostics.Message;
import dev.heddle.processor.diagnostics.Problem;
import dev.heddle.processor.diagnostics.Reporter;
import dev.heddle.processor.frontend.FrontEnd;
import dev.heddle.processor.frontend.function.Member;
import dev.heddle.processor.gpu.steps.Stepping;
import dev.heddle.processor.ir.Kernel;
import dev.heddle.processor.ir.KernelForms;
import dev.heddle.processor.jvm.JvmCompiler;
import dev.heddle.processor.passes.Passes;
import dev.heddle.processor.passes.analysis.Extents;
import dev.heddle.processor.passes.split.Relocation;
import dev.heddle.processor.passes.split.Relocation.Relocatable;
import dev.heddle.processor.signature.Signature;
import dev.heddle.runtime.format.CpuForm;
import dev.heddle.runtime.format.CpuModule;
import dev.heddle.runtime.format.DescriptorWriter;
import dev.heddle.runtime.format.KernelDescriptor;
import dev.heddle.runtime.format.KernelFacts;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.lang.model.element.ExecutableElement;

/** Takes the kernels of one compilation from typed trees to resources. */
final class Pipeline {
    /** A kernel that was neither compiled nor refused. That is Heddle's fault only if javac finds no error itself. */
    record Fault(ExecutableElement kernel, Problem problem) {}

    /** A kernel with what the stages so far have made of it. */
    private record Job<T>(Signature signature, List<Member> used, List<KernelFacts.Method> methods, T product) {
        <U> Job<U> with(U next) {
            return new Job<>(signature, used, methods, next);
        }
    }

    /** With what its indices take their extents from, which no pass may change. */
    private record Optimised(Relocatable kernel, List<Extents> extents) {}

    /** A kernel whose C sources are being written on other threads, while javac compiles its JVM form on this. */
    private record Started(
            KernelForms forms,
            Descriptors descriptors,
            CompletableFuture<GpuSources> gpu,
            CompletableFuture<CpuSource> cpu) {}

    private record JvmCode(Started kernel, Map<CpuForm, byte[]> classes) {}

    /** Enough kernels to pay for starting a compiler, and few enough that their code never fills the heap. */
    private static final int BATCH = 50;

    private final FrontEnd frontEnd;
    private final Reporter reporter;
    private final Output output;
    private final List<Fault> faults = new ArrayList<>();

    Pipeline(FrontEnd frontEnd, Reporter reporter, Output output) {
        this.frontEnd = frontEnd;
        this.reporter = reporter;
        this.output = output;
    }

    List<Fault> compile(List<Signature> kernels) {
        List<Job<Signature>> declared = kernels.stream()
                .map(signature -> new Job<>(signature, List.of(), List.of(), signature))
                .toList();
        List<Job<Kernel>> lowered = each(declared, this::lower);
        if (reporter.hasErrors()) {
            return List.of();
        }
        ExecutorService threads = DeepStack.pool();
        try {
            for (int first = 0; first < lowered.size(); first += BATCH) {
                List<Job<Kernel>> batch = lowered.subList(first, Math.min(first + BATCH, lowered.size()));
                List<Job<Optimised>> optimised = each(batch, job -> job.with(optimise(job)));
                List<Job<Started>> started = each(optimised, job -> job.with(startSources(job, threads)));
                each(compileForJvm(started), job -> job.with(write(job)));
            }
        } finally {
            threads.shutdownNow();
        }
        return faults;
    }

    private Job<Kernel> lower(Job<Signature> job) {
        FrontEnd.Lowered lowered = frontEnd.lower(job.signature())
                .orElseThrow(() -> new IllegalStateException("the front end met code that it does not understand"));
        if (JvmCompiler.isTooLarge(Passes.unoptimised(lowered.kernel()))) {
            reporter.error(job.signature().method(), Message.METHOD_TOO_LARGE.with());
        }
        return new Job<>(job.signature(), lowered.used(), lowered.methods(), lowered.kernel());
    }

    private Optimised optimise(Job<Kernel> job) {
        Signature signature = job.signature();
        Kernel kernel = signature
                .components()
                .map(axis -> Passes.sliced(
                        job.product(),
                        Descriptors.declaredStates(signature, job.product()).stream()
                                .findFirst(),
                        axis))
                .orElse(job.product());
        KernelForms forms = output.dump(job.signature().stem())
                .map(dump -> Passes.run(kernel, dump))
                .orElseGet(() -> Passes.run(kernel));
        return new Optimised(Relocation.of(forms, Descriptors.states(signature, kernel)), Extents.of(job.product()));
    }

    private static Started startSources(Job<Optimised> job, Executor threads) {
        Descriptors descriptors = new Descriptors(
                job.signature(), job.product().kernel(), job.product().extents());
        Stepping stepping = descriptors.stepping();
        KernelForms forms = job.product().kernel().forms();
        return new Started(
                forms,
                descriptors,
                CompletableFuture.supplyAsync(() -> GpuSources.of(forms, stepping), threads),
                CompletableFuture.supplyAsync(() -> CpuSource.of(PortableFunctions.substitute(forms)), threads));
    }

    /** All in one call, since each call starts a compiler. */
    private List<Job<JvmCode>> compileForJvm(List<Job<Started>> jobs) {
        List<Job<JvmCode>> compiled = new ArrayList<>();
        List<JvmCompiler.Outcome> outcomes = jobs.isEmpty()
                ? List.of()
                : guarded(
                                jobs.get(0),
                                () -> JvmCompiler.compile(jobs.stream()
                                        .map(job -> new JvmCompiler.Input(
                                                job.product().forms(),
                                                job.signature().hasState()))
                                        .toList()))
                        .orElse(List.of());
        for (int i = 0; i < outcomes.size(); i++) {
            Job<Started> job = jobs.get(i);
            if (outcomes.get(i) instanceof JvmCompiler.Compiled code) {
                compiled.add(job.with(new JvmCode(job.product(), code.classes())));
            } else {
                reporter.error(job.signature().method(), Message.METHOD_TOO_LARGE.with());
            }
        }
        return compiled;
    }

    private KernelDescriptor write(Job<JvmCode> job) {
        Descriptors descriptors = job.product().kernel().descriptors();
        GpuSources gpu = job.product().kernel().gpu().join();
        Map<CpuForm, byte[]> classes = job.product().classes();
        Map<String, byte[]> files = new TreeMap<>();
        classes.forEach((form, bytes) -> files.put(form.suffix(), bytes));
        gpu.files().forEach((suffix, source) -> files.put(suffix, Output.utf8(source)));
        CpuSource cpu = job.product().kernel().cpu().join();
        cpu.text().ifPresent(source -> files.put(CpuModule.SOURCE_SUFFIX, Output.utf8(source)));
        KernelFacts facts =
                Facts.of(job.product().kernel().forms(), job.methods(), descriptors.stepping(), cpu, gpu.module());
        files.put(KernelFacts.SUFFIX, Output.utf8(facts.write()));
        List<KernelDescriptor.Source> sources = Stamps.sources(job.used());
        KernelDescriptor descriptor =
                descriptors.describe(sources, classes.keySet().stream().sorted().toList(), cpu.module(), gpu.module());
        output.kernel(job.signature().stem(), files, DescriptorWriter.write(descriptor));
        return descriptor;
    }

    /** Runs a stage on every kernel. One on which it throws drops out, and the others go on. */
    private <T, U> List<Job<U>> each(List<Job<T>> jobs, Function<Job<T>, Job<U>> stage) {
        return jobs.stream()
                .flatMap(job -> guarded(job, () -> stage.apply(job)).stream())
                .toList();
    }

    private <T> Optional<T> guarded(Job<?> job, Supplier<T> stage) {
        Signature signature = job.signature();
        try {
            return Optional.of(stage.get());
        } catch (UncheckedIOException e) {
            reporter.error(
                    signature.method(), Message.CANNOT_WRITE.with(signature.name(), String.valueOf(e.getCause())));
        } catch (RuntimeException | StackOverflowError | AssertionError e) {
            Throwable thrown = e instanceof CompletionException ? Objects.requireNonNull(e.getCause()) : e;
            String origin = Stream.of(thrown.getStackTrace())
                    .limit(4)
                    .map(frame -> " at " + frame)
                    .collect(Collectors.joining());
            faults.add(new Fault(signature.method(), Message.INTERNAL.with(thrown + origin)));
        }
        return Optional.empty();
    }
}
