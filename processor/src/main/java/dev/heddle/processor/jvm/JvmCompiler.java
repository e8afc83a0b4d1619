package dev.heddle.processor.jvm;

import dev.heddle.annotations.Edge;
import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Gathering;
import dev.heddle.processor.ir.KernelForms;
import dev.heddle.processor.ir.Tap;
import dev.heddle.processor.ir.Walk;
import dev.heddle.processor.lowering.StraightLine;
import dev.heddle.runtime.format.CpuForm;
import dev.heddle.runtime.format.KernelDescriptor;
import dev.heddle.runtime.spi.cpu.Folds;
import dev.heddle.runtime.spi.cpu.RowKernel;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;

/** Chooses the JVM classes of each kernel, and compiles them. */
public final class JvmCompiler {
    /** A kernel, and whether it has states and so can run in time tiles. */
    public record Input(KernelForms forms, boolean stepped) {}

    /** What became of one kernel. */
    public sealed interface Outcome {}

    /** The class file of each form of the kernel. */
    public record Compiled(Map<CpuForm, byte[]> classes) implements Outcome {}

    /** A method of the kernel would be past the JVM's 64 KiB of bytecode. */
    public record TooLarge() implements Outcome {}

    private static final int MAX_METHOD_BYTES = 65_535;

    /** A body of fewer is soon compiled, and soon refused if it must be. */
    private static final int FEW_BYTES = 20_000;

    private final KernelForms forms;
    private final String prefix;
    private final Map<CpuForm, JavaClass> classes = new EnumMap<>(CpuForm.class);

    private JvmCompiler(KernelForms forms, String prefix) {
        this.forms = forms;
        this.prefix = prefix;
        writeScalar(CpuForm.REFERENCE_ROWS, forms.written().body());
        if (combines()) {
            ScalarFolds.write(start(CpuForm.REFERENCE_FOLDS, Folds.class), forms, forms.written(), false);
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
        List<JavaClass> written = List.copyOf(new JvmCompiler(forms, "Written").classes.values());
        return !InMemoryJavac.compile(written).tooLarge().isEmpty();
    }

    /** Compiles all kernels of a compilation together, since starting javac costs more than a kernel does. */
    public static List<Outcome> compile(List<Input> kernels) {
        List<JvmCompiler> all = new ArrayList<>();
        Map<String, Integer> namesakes = new HashMap<>();
        for (Input kernel : kernels) {
            String name = JavaClass.identifier(kernel.forms.general().name());
            JvmCompiler compiler = new JvmCompiler(kernel.forms, name + "_" + namesakes.merge(name, 1, Integer::sum));
            compiler.writeOptimised(kernel.stepped);
            all.add(compiler);
        }
        Set<JvmCompiler> fitting = new LinkedHashSet<>(all);
        while (!fitting.isEmpty()) {
            InMemoryJavac.Output output = InMemoryJavac.compile(fitting.stream()
                    .flatMap(kernel -> kernel.classes.values().stream())
                    .toList());
            if (!fitting.removeIf(kernel -> kernel.isAmong(output.tooLarge()))) {
                return all.stream()
                        .map(kernel -> fitting.contains(kernel) ? kernel.outcome(output) : new TooLarge())
                        .toList();
            }
        }
        return Collections.nCopies(all.size(), new TooLarge());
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
            ScalarFolds.write(start(CpuForm.PLAIN_FOLDS, Folds.class), forms, forms.general(), true);
        }
        if (forms.taps().stream().anyMatch(tap -> tap.array().has(Edge.THROW))) {
            writeScalar(CpuForm.GUARDED_ROWS, forms.guarded());
        }
        Optional<StraightLine> line = StraightLine.of(forms);
        boolean aligned = line.isPresent() && AlignedRows.suits(forms, line.get());
        if (aligned) {
            AlignedRows.write(start(CpuForm.PLAIN_ROWS, RowKernel.class), forms, line.get());
        } else {
            writeScalar(CpuForm.PLAIN_ROWS, forms.interior());
        }
        boolean placeless = !usesIndices(forms.interior());
        if (placeless) {
            Objects.requireNonNull(classes.get(CpuForm.PLAIN_ROWS))
                    .member("usesIndices", () -> "public boolean usesIndices() { return false; }");
        }
        if (line.isEmpty() || line.get().results().stream().allMatch(Tap.class::isInstance)) {
            return;
        }
        boolean tiles = stepped && placeless && forms.general().indices().size() <= 3;
        boolean interleaves = tiles && forms.taps().stream().anyMatch(tap -> TapLines.offset(tap) != 0);
        if (aligned && interleaves) {
            AlignedRows.writeInterleaved(start(CpuForm.PLAIN_INTERLEAVED, RowKernel.class), forms, line.get());
        }
    }

    private boolean usesIndices(Body body) {
        Set<Expr> used = new HashSet<>();
        Walk.expressions(body, used::add);
        return forms.general().indices().stream().anyMatch(used::contains);
    }

    private void writeScalar(CpuForm form, Body body) {
        ScalarRows.write(
                start(form, RowKernel.class), "public void run(Row row)", forms, body, form != CpuForm.REFERENCE_ROWS);
    }

    private JavaClass start(CpuForm form, Class<?> implemented) {
        JavaClass type = new JavaClass(prefix + "_" + form.name(), implemented);
        classes.put(form, type);
        return type;
    }

    private boolean isAmong(Set<String> classNames) {
        return classes.values().stream().anyMatch(type -> classNames.contains(type.name()));
    }

    private Outcome outcome(InMemoryJavac.Output output) {
        Map<CpuForm, byte[]> compiled = new EnumMap<>(CpuForm.class);
        classes.forEach((form, type) -> compiled.put(
                form, Objects.requireNonNull(output.classes().get(type.name())).toByteArray()));
        return new Compiled(compiled);
    }
}
