package dev.heddle.runtime.cpu.rows;

import dev.heddle.runtime.cpu.machine.CpuSettings;
import dev.heddle.runtime.format.CompiledKernel;
import dev.heddle.runtime.format.CpuForm;
import dev.heddle.runtime.spi.cpu.Folds;
import dev.heddle.runtime.spi.cpu.RowKernel;
import dev.heddle.runtime.spi.cpu.TapLine;
import dev.heddle.runtime.spi.cpu.VectorFolds;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The forms of a kernel that one device uses. */
public final class CpuKernel {
    private final CompiledKernel compiled;
    private final boolean optimised;
    private final List<TapLine> lines;
    private final RowKernel plain;
    private final RowKernel fastest;
    private final int lanes;
    private final @Nullable VectorFolds vectorFolds;
    private @Nullable RowKernel guarded;
    private @Nullable Folds folds;

    public CpuKernel(CompiledKernel compiled, CpuSettings settings) {
        this.compiled = compiled;
        this.optimised = settings.optimised();
        this.lines = optimised ? TapLine.of(compiled.descriptor().taps()) : List.of();
        this.plain = rows(optimised ? CpuForm.PLAIN_ROWS : CpuForm.REFERENCE_ROWS);
        RowKernel vector = settings.vectors() && has(CpuForm.VECTOR_ROWS) ? rows(CpuForm.VECTOR_ROWS) : plain;
        this.fastest = vector.lanes() > 0 ? vector : plain;
        this.lanes = fastest.lanes();
        VectorFolds wide = settings.vectors() && has(CpuForm.VECTOR_FOLDS)
                ? KernelClasses.instance(compiled, CpuForm.VECTOR_FOLDS, VectorFolds.class)
                : null;
        this.vectorFolds = wide != null && wide.lanes() > 0 ? wide : null;
    }

    public boolean isOptimised() {
        return optimised;
    }

    public boolean isVectorised() {
        return lanes > 1;
    }

    /** Those of its fastest form. */
    public int lanes() {
        return lanes;
    }

    /** The vector form for the plain rows of a time tile, if it has one. */
    @Nullable
    public RowKernel tiled() {
        return isVectorised() && has(CpuForm.VECTOR_TILED) ? rows(CpuForm.VECTOR_TILED) : null;
    }

    /** A faster one than {@link #tiled} for cells that keep to its {@link RowKernel#cellBits}, if it has one. */
    @Nullable
    public RowKernel smallBytes() {
        return isVectorised() && has(CpuForm.VECTOR_SMALL_BYTES) ? rows(CpuForm.VECTOR_SMALL_BYTES) : null;
    }

    /** The form for interleaved rows, if it has one that suits this JVM. */
    @Nullable
    public RowKernel interleaved() {
        CpuForm form = isVectorised() ? CpuForm.VECTOR_INTERLEAVED : CpuForm.PLAIN_INTERLEAVED;
        return has(form) ? rows(form) : null;
    }

    public List<TapLine> lines() {
        return lines;
    }

    /** For elements whose taps cross no edge that throws. */
    public RowKernel interior(int count) {
        return count >= lanes ? fastest : plain;
    }

    /** Threads may race to load it, and all get the same stateless object. */
    RowKernel guarded() {
        RowKernel known = guarded;
        if (known == null) {
            known = rows(CpuForm.GUARDED_ROWS);
            guarded = known;
        }
        return known;
    }

    /** Needs no lines. */
    RowKernel reference() {
        return rows(CpuForm.REFERENCE_ROWS);
    }

    public Folds folds() {
        Folds known = folds;
        if (known == null) {
            known = KernelClasses.instance(
                    compiled, optimised ? CpuForm.PLAIN_FOLDS : CpuForm.REFERENCE_FOLDS, Folds.class);
            folds = known;
        }
        return known;
    }

    @Nullable
    public VectorFolds vectorFolds() {
        return vectorFolds;
    }

    private boolean has(CpuForm form) {
        return compiled.descriptor().cpuForms().contains(form);
    }

    private RowKernel rows(CpuForm form) {
        return KernelClasses.instance(compiled, form, RowKernel.class);
    }
}
