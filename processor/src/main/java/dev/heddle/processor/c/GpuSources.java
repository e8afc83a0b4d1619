package dev.heddle.processor.c;

import dev.heddle.processor.gpu.GpuProgram;
import dev.heddle.processor.gpu.steps.Stepping;
import dev.heddle.processor.ir.KernelForms;
import dev.heddle.runtime.format.GpuModule;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A kernel's GPU code in every dialect.
 *
 * @param files the sources by suffix: {@code .cu}, {@code .hip} and {@code .cl}
 */
public record GpuSources(Map<String, String> files, GpuModule module) {
    private static final List<Dialect> DIALECTS = List.of(new Cuda(), new Hip(), new OpenCl());

    public static GpuSources of(KernelForms forms, Stepping stepping) {
        GpuProgram program =
                GpuProgram.of(forms, stepping, Names.identifier(forms.general().name()));
        Map<String, String> files = new LinkedHashMap<>();
        int tableBytes = 0;
        for (Dialect dialect : DIALECTS) {
            SourceFile file = new SourceFile(dialect, program.name(), program.fastMath());
            files.put(dialect.suffix(), file.print(program.entries(), program.needs()));
            tableBytes = Math.max(tableBytes, file.tableBytes());
        }
        return new GpuSources(
                Collections.unmodifiableMap(files),
                new GpuModule(
                        SourceFile.hash(files.values()),
                        program.fastMath(),
                        program.needs(),
                        tableBytes,
                        program.passedOn(),
                        program.descriptions(),
                        program.declined()));
    }
}
