package dev.heddle.processor.jvm;

import static dev.heddle.processor.jvm.Rows.ROW;
import static dev.heddle.processor.jvm.bytecode.Values.literal;

import dev.heddle.annotations.Edge;
import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Gathering;
import dev.heddle.processor.ir.KernelForms;
import dev.heddle.processor.ir.Tap;
import dev.heddle.processor.ir.Walk;
import dev.heddle.processor.jvm.bytecode.JvmMethod;
import dev.heddle.processor.lowering.StraightLine;
import dev.heddle.runtime.format.CpuForm;
import dev.heddle.runtime.format.KernelDescriptor;
import dev.heddle.runtime.spi.cpu.Folds;
import dev.heddle.runtime.spi.cpu.RowKernel;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;

/** Chooses the JVM classes of each kernel, and writes them. */
public final class JvmCompiler {
    private static final int MAX_METHOD_BYTES = 65_535;

    /** A body of fewer is soon compiled, and soon refused if it must be. */
    private static final int FEW_BYTES = 20_000;

    private final KernelForms forms;
    private final Map<CpuForm, Form> classes = new EnumMap<>(CpuForm.class);

    private JvmCompiler(KernelForms forms) {
        this.forms = forms;
        writeScalar(CpuForm.REFERENCE_ROWS, forms.written().body());
        if (combines()) {
            ScalarFolds.write(start(CpuForm.REFERENCE_FOLDS, Folds.class), forms.written(), false);
        }
    }

    /**
     * Whether the written form is too large, which needs no optimiser. It is the only one that is not cut into several
     * methods, so it reaches the limit first.
     */
    public static boolean isTooLarge(KernelForms forms) {
        int bytes = Math.max(
                LeastBytes.of(forms.written().body()),
                forms.written().gathering() instanceof Gathering.Combining combining
                        ? LeastBytes.of(combining.operator().body())
                        : 0);
        if (bytes < FEW_BYTES || bytes > MAX_METHOD_BYTES) {
            return bytes > MAX_METHOD_BYTES;
        }
        return new JvmCompiler(forms).classFiles().isEmpty();
    }

    /**
     * The class file of each form of a kernel, or nothing if a method would be past the JVM's 64 KiB of bytecode.
     *
     * @param stepped whether it has states, and so can run in time tiles
     */
    public static Optional<Map<CpuForm, byte[]>> compile(KernelForms forms, boolean stepped) {
        JvmCompiler compiler = new JvmCompiler(forms);
        compiler.writeOptimised(stepped);
        return compiler.classFiles();
    }

    /** The number of the tap that a result is, in a kernel that fails only where a tap leaves its array. */
    public static OptionalInt passedTap(KernelForms forms, int result) {
        return StraightLine.of(forms)
                .filter(line ->
                        line.invariantFor(List.of()).isEmpty() && line.results().get(result) instanceof Tap)
                .map(line ->
                        OptionalInt.of(forms.taps().indexOf((Tap) line.results().get(result))))
                .orElse(OptionalInt.empty());
    }

    public static KernelDescriptor.Tap describe(Tap tap) {
        return new KernelDescriptor.Tap(
                tap.array().position(),
                tap.subscripts().stream()
                        .map(subscript -> new KernelDescriptor.Subscript(subscript.index(), subscript.offset()))
                        .toList());
    }

    private boolean combines() {
        return forms.general().gathering() instanceof Gathering.Combining;
    }

    private void writeOptimised(boolean stepped) {
        if (combines()) {
            ScalarFolds.write(start(CpuForm.PLAIN_FOLDS, Folds.class), forms.general(), true);
        }
        if (forms.taps().stream().anyMatch(tap -> tap.array().has(Edge.THROW))) {
            writeScalar(CpuForm.GUARDED_ROWS, forms.guarded());
        }
        Optional<StraightLine> line = StraightLine.of(forms);
        boolean aligned = line.isPresent() && AlignedRows.suits(forms, line.get());
        if (aligned) {
            AlignedRows.write(start(CpuForm.PLAIN_ROWS, RowKernel.class), line.get());
        } else {
            writeScalar(CpuForm.PLAIN_ROWS, forms.interior());
        }
        boolean placeless = !usesIndices(forms.interior());
        if (placeless) {
            Objects.requireNonNull(classes.get(CpuForm.PLAIN_ROWS)).answer("usesIndices", literal(Const.FALSE));
        }
        if (line.isEmpty() || line.get().results().stream().allMatch(Tap.class::isInstance)) {
            return;
        }
        boolean tiles = stepped && placeless && forms.general().indices().size() <= 3;
        boolean interleaves = tiles && forms.taps().stream().anyMatch(tap -> TapLines.offset(tap) != 0);
        if (aligned && interleaves) {
            AlignedRows.writeInterleaved(start(CpuForm.PLAIN_INTERLEAVED, RowKernel.class), line.get());
        }
    }

    private boolean usesIndices(Body body) {
        Set<Expr> used = new HashSet<>();
        Walk.expressions(body, used::add);
        return forms.general().indices().stream().anyMatch(used::contains);
    }

    private void writeScalar(CpuForm form, Body body) {
        ScalarRows.write(
                start(form, RowKernel.class),
                JvmMethod.overriding(void.class, "run", ROW),
                body,
                form != CpuForm.REFERENCE_ROWS);
    }

    private Form start(CpuForm form, Class<?> implemented) {
        Form started = new Form(forms, form, implemented);
        classes.put(form, started);
        return started;
    }

    private Optional<Map<CpuForm, byte[]>> classFiles() {
        Map<CpuForm, byte[]> files = new EnumMap<>(CpuForm.class);
        classes.forEach((name, form) -> form.type().classFile().ifPresent(file -> files.put(name, file)));
        return files.size() == classes.size() ? Optional.of(files) : Optional.empty();
    }
}
