package dev.heddle.runtime.cpu.rows;

import dev.heddle.runtime.cpu.binary.NativeCode;
import dev.heddle.runtime.cpu.machine.CpuSettings;
import dev.heddle.runtime.format.CompiledKernel;
import dev.heddle.runtime.format.CpuForm;
import dev.heddle.runtime.format.CpuModule;
import dev.heddle.runtime.spi.cpu.Folds;
import dev.heddle.runtime.spi.cpu.RowKernel;
import dev.heddle.runtime.spi.cpu.TapLine;
import java.lang.ref.WeakReference;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** The forms of a kernel that one device uses. Threads may race to load a class, and all get the same stateless object. */
public final class CpuKernel {
    /** None for the reference device, which has no taps. */
    final TapReach[] reaches;

    WeakReference<Binding> lastBinding = new WeakReference<>(null);

    private final CompiledKernel compiled;
    private final boolean optimised;
    private final List<TapLine> lines;

    /** The device keeps it, and with it the library, until it is closed, which waits for any call. */
    private final NativeCode code;

    private final Map<CpuModule.Schedule, NativeEntry> entries = new EnumMap<>(CpuModule.Schedule.class);
    final int threads;

    /** Tells the last call from others, if it looped and yet was over too soon for other threads to help. */
    OptionalInt briefCall = OptionalInt.empty();

    private @Nullable RowKernel interior;
    private @Nullable RowKernel guarded;
    private @Nullable Folds folds;

    public CpuKernel(CompiledKernel compiled, CpuSettings settings) {
        this.reaches = settings.optimised() ? TapReach.of(compiled.descriptor()) : new TapReach[0];
        this.compiled = compiled;
        this.optimised = settings.optimised();
        this.threads = settings.threads();
        this.lines = optimised ? TapLine.of(compiled.descriptor().taps()) : List.of();
        this.code = NativeCode.of(compiled, settings.code());
        CpuModule module = compiled.descriptor().cpu();
        if (code instanceof NativeCode.Loaded loaded) {
            for (int number = 0; number < module.entries().size(); number++) {
                CpuModule.Entry entry = module.entries().get(number);
                entries.put(entry.schedule(), new NativeEntry(loaded.entry(number), entry, module.scratch()));
            }
        }
        if (settings.schedule() == CpuSettings.Schedule.GENERAL) {
            entries.remove(CpuModule.Schedule.STRIDED);
        }
        if (settings.schedule() == CpuSettings.Schedule.GENERAL
                || settings.schedule() == CpuSettings.Schedule.STRIDED) {
            entries.keySet()
                    .removeAll(List.of(
                            CpuModule.Schedule.VECTOR,
                            CpuModule.Schedule.MASKED,
                            CpuModule.Schedule.MASKED_ACROSS,
                            CpuModule.Schedule.TRANSPOSED,
                            CpuModule.Schedule.MASKED_FOLD));
        }
    }

    public boolean isOptimised() {
        return optimised;
    }

    public NativeCode code() {
        return code;
    }

    /** Null if it has no such entry, or no native code. */
    public @Nullable NativeEntry entry(CpuModule.Schedule schedule) {
        return entries.get(schedule);
    }

    /** The class for interleaved rows, if it has one. */
    public @Nullable RowKernel interleaved() {
        return compiled.descriptor().cpuForms().contains(CpuForm.PLAIN_INTERLEAVED)
                ? rows(CpuForm.PLAIN_INTERLEAVED)
                : null;
    }

    public List<TapLine> lines() {
        return lines;
    }

    /** For elements whose taps cross no edge that throws. */
    public RowKernel interior() {
        RowKernel known = interior;
        if (known == null) {
            known = rows(optimised ? CpuForm.PLAIN_ROWS : CpuForm.REFERENCE_ROWS);
            interior = known;
        }
        return known;
    }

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

    private RowKernel rows(CpuForm form) {
        return KernelClasses.instance(compiled, form, RowKernel.class);
    }
}
