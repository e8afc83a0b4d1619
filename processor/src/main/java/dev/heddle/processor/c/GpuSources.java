package dev.heddle.processor.c;

import dev.heddle.processor.gpu.GpuProgram;
import dev.heddle.processor.gpu.steps.Stepping;
import dev.heddle.processor.ir.KernelForms;
import dev.heddle.runtime.format.GpuModule;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * A kernel's GPU code in every dialect.
 *
 * @param files the sources in UTF-8, by suffix: {@code .cu}, {@code .hip} and {@code .cl}
 */
public record GpuSources(Map<String, byte[]> files, GpuModule module) {
    public static final List<String> SUFFIXES = List.of(new Cuda().suffix(), new Hip().suffix(), new OpenCl().suffix());

    /** What tells the GPU sources among a kernel's files from any others. */
    public static String hash(Map<String, byte[]> files) {
        return SourceFile.hash(SUFFIXES.stream()
                .map(suffix -> Objects.requireNonNull(files.get(suffix)))
                .toList());
    }

    public static GpuSources of(KernelForms forms, Stepping stepping) {
        GpuProgram program =
                GpuProgram.of(forms, stepping, Names.identifier(forms.general().name()));
        Names names = Names.ofFile();
        SourceFile cuda = new SourceFile(new Cuda(), names, program.fastMath());
        SourceFile hip = new SourceFile(new Hip(), names, program.fastMath());
        SourceFile openCl = new SourceFile(new OpenCl(), names, program.fastMath());
        List<SourceFile> all = List.of(cuda, hip, openCl);
        for (GpuProgram.Variants entry : program.entries()) {
            if (entry.withoutWarps().isEmpty()) {
                FunctionPrinter.print(entry.usual(), all);
            } else {
                FunctionPrinter.print(entry.usual(), List.of(cuda, hip));
                FunctionPrinter.print(entry.withoutWarps().get(), List.of(openCl));
            }
        }
        Map<String, byte[]> files = new LinkedHashMap<>();
        int tableBytes = 0;
        for (SourceFile file : all) {
            files.put(
                    file.dialect().suffix(),
                    file.text(program.name(), program.needs()).getBytes(StandardCharsets.UTF_8));
            tableBytes = Math.max(tableBytes, file.tableBytes());
        }
        return new GpuSources(
                Collections.unmodifiableMap(files),
                new GpuModule(
                        hash(files),
                        program.fastMath(),
                        program.needs(),
                        tableBytes,
                        program.passedOn(),
                        program.descriptions(),
                        program.declined()));
    }
}
