package dev.heddle.processor;

import dev.heddle.processor.c.CpuSource;
import dev.heddle.processor.c.GpuSources;
import dev.heddle.processor.ir.Kernel;
import dev.heddle.processor.ir.KernelForms;
import dev.heddle.processor.jvm.JvmCompiler;
import dev.heddle.processor.passes.Passes;
import dev.heddle.processor.passes.analysis.Extents;
import dev.heddle.processor.passes.split.Relocation;
import dev.heddle.processor.passes.split.Relocation.Relocatable;
import dev.heddle.runtime.format.CpuForm;
import dev.heddle.runtime.format.CpuModule;
import dev.heddle.runtime.format.DescriptorWriter;
import dev.heddle.runtime.format.Format;
import dev.heddle.runtime.format.KernelDescriptor;
import dev.heddle.runtime.format.KernelFacts;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;

/** Takes one kernel from its lowered form to its files. */
final class BackEnd {
    private final Declaration declaration;
    private final KernelForms forms;
    private final Descriptors descriptors;

    private BackEnd(Declaration declaration, Optional<BiConsumer<String, String>> dump) {
        Kernel written = declaration.kernel();
        Kernel kernel = declaration
                .components()
                .map(axis -> Passes.sliced(
                        written,
                        Descriptors.declaredStates(declaration, written).stream()
                                .findFirst(),
                        axis))
                .orElse(written);
        KernelForms optimised = dump.isPresent() ? Passes.run(kernel, dump.get()) : Passes.run(kernel);
        Relocatable relocatable =
                Relocation.of(optimised, Descriptors.states(declaration, kernel), Descriptors.uncut(declaration));
        this.declaration = declaration;
        this.forms = relocatable.forms();
        // No pass may change what the indices take their extents from.
        this.descriptors = new Descriptors(declaration, relocatable, Extents.of(written));
    }

    /**
     * The files by suffix, or nothing if a method is too large for the JVM.
     *
     * @param dump takes the name of each pass and the IR after it
     */
    static CompletableFuture<Optional<Map<String, byte[]>>> compile(
            Declaration declaration, Optional<BiConsumer<String, String>> dump, Executor threads) {
        return CompletableFuture.supplyAsync(() -> new BackEnd(declaration, dump), threads)
                .thenCompose(backEnd -> backEnd.start(threads));
    }

    private CompletableFuture<Optional<Map<String, byte[]>>> start(Executor threads) {
        CompletableFuture<GpuSources> gpu =
                CompletableFuture.supplyAsync(() -> GpuSources.of(forms, descriptors.stepping()), threads);
        Optional<Map<CpuForm, byte[]>> classes = JvmCompiler.compile(forms, declaration.hasState());
        if (classes.isEmpty()) {
            return CompletableFuture.completedFuture(Optional.empty());
        }
        CpuSource cpu = CpuSource.of(PortableFunctions.substitute(forms));
        return gpu.thenApply(sources -> Optional.of(files(classes.get(), cpu, sources)));
    }

    private Map<String, byte[]> files(Map<CpuForm, byte[]> classes, CpuSource cpu, GpuSources gpu) {
        Map<String, byte[]> files = new TreeMap<>(gpu.files());
        classes.forEach((form, bytes) -> files.put(form.suffix(), bytes));
        cpu.text().ifPresent(source -> files.put(CpuModule.SOURCE_SUFFIX, Output.utf8(source)));
        KernelFacts facts = Facts.of(forms, declaration.methods(), descriptors.stepping(), cpu, gpu.module());
        files.put(KernelFacts.SUFFIX, Output.utf8(facts.write()));
        KernelDescriptor descriptor =
                descriptors.describe(classes.keySet().stream().sorted().toList(), cpu.module(), gpu.module());
        files.put(Format.DESCRIPTOR_SUFFIX, Output.utf8(DescriptorWriter.write(descriptor)));
        return files;
    }
}
