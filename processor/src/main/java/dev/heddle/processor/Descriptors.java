package dev.heddle.processor;

import dev.heddle.processor.gpu.steps.Stepping;
import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.Failure;
import dev.heddle.processor.ir.Gathering;
import dev.heddle.processor.ir.Kernel;
import dev.heddle.processor.ir.KernelForms;
import dev.heddle.processor.ir.Operator;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.jvm.JvmCompiler;
import dev.heddle.processor.passes.analysis.Accesses;
import dev.heddle.processor.passes.analysis.Extents;
import dev.heddle.processor.passes.split.Relocation.Relocatable;
import dev.heddle.runtime.format.ComponentAxis;
import dev.heddle.runtime.format.CpuForm;
import dev.heddle.runtime.format.CpuModule;
import dev.heddle.runtime.format.ElementType;
import dev.heddle.runtime.format.FailureSite;
import dev.heddle.runtime.format.GpuModule;
import dev.heddle.runtime.format.KernelDescriptor;
import dev.heddle.runtime.format.KernelDescriptor.Order;
import dev.heddle.runtime.format.Slicing;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Says in the runtime's terms what the signature and the passes know of a kernel. */
final class Descriptors {
    private final Declaration declaration;
    private final Relocatable kernel;
    private final KernelForms forms;
    private final List<Extents> extents;
    private final Optional<Operator> operator;

    Descriptors(Declaration declaration, Relocatable kernel, List<Extents> extents) {
        this.extents = extents;
        this.declaration = declaration;
        this.kernel = kernel;
        this.forms = kernel.original();
        operator = forms.written().gathering() instanceof Gathering.Combining combining
                ? Optional.of(combining.operator())
                : Optional.empty();
    }

    /** The arrays that the results replace in the next step. */
    static List<Array.Parameter> states(Declaration declaration, Kernel kernel) {
        List<Array.Parameter> declared = declaredStates(declaration, kernel);
        return declaration.components().isEmpty()
                ? declared
                : kernel.arrays().stream()
                        .filter(array -> array.part() != null
                                && declared.contains(array.part().whole()))
                        .toList();
    }

    /** The same, but with a state that has components as one array. */
    static List<Array.Parameter> declaredStates(Declaration declaration, Kernel kernel) {
        return declaration.outputs().stream()
                .flatMapToInt(output -> output.state().stream())
                .mapToObj(kernel.arrays()::get)
                .toList();
    }

    /** The indices along which a kernel carries or folds, unless it gives one total, of which any subtree can be had. */
    static List<Integer> uncut(Declaration declaration) {
        boolean givesTotal = declaration.kind() == KernelDescriptor.Kind.REDUCE
                && declaration.along().size() == declaration.margins().size();
        return givesTotal || declaration.kind().placesElements() ? List.of() : declaration.along();
    }

    KernelDescriptor describe(List<CpuForm> cpuForms, CpuModule cpu, GpuModule gpu) {
        return new KernelDescriptor(
                forms.written().name(),
                declaration.fingerprint(),
                declaration.kind(),
                forms.written().combinesInAnyOrder() ? Order.ANY : Order.FIXED,
                indices(),
                arrays(),
                scalars(),
                declaration.components().map(this::components).orElseGet(this::results),
                declaration.components().map(this::slicing),
                placing(),
                forms.taps().stream().map(JvmCompiler::describe).toList(),
                kernel.footprint(),
                forms.failures().stream().map(Descriptors::site).toList(),
                kernel.split(),
                declaration.sources(),
                cpuForms,
                cpu,
                gpu);
    }

    Stepping stepping() {
        List<KernelDescriptor.Scalar> scalars = scalars();
        return new Stepping(
                states(declaration, forms.general()),
                IntStream.range(0, scalars.size())
                        .filter(scalar -> scalars.get(scalar).step())
                        .boxed()
                        .toList(),
                declaration.margins());
    }

    private List<KernelDescriptor.Index> indices() {

        return IntStream.range(0, extents.size())
                .mapToObj(i -> new KernelDescriptor.Index(
                        forms.written().indices().get(i).name(),
                        declaration.margins().get(i),
                        declaration.along().contains(i),
                        extents.get(i).bare(),
                        extents.get(i).offset()))
                .toList();
    }

    private List<KernelDescriptor.Array> arrays() {
        List<KernelDescriptor.Access> accesses = Accesses.of(forms);
        return forms.written().arrays().stream()
                .map(array -> new KernelDescriptor.Array(
                        array.name(),
                        type(array.type()),
                        array.edges(),
                        array.fill().bits(),
                        accesses.get(array.position())))
                .toList();
    }

    private List<KernelDescriptor.Scalar> scalars() {
        Stream<KernelDescriptor.Scalar> hidden = kernel.forms().general().scalars().stream()
                .skip(forms.general().scalars().size())
                .map(scalar -> new KernelDescriptor.Scalar(scalar.name(), type(scalar.type()), false, false));
        return Stream.concat(declaration.scalars().stream(), hidden).toList();
    }

    private List<KernelDescriptor.Result> results() {
        List<Declaration.Result> outputs = declaration.outputs();
        return IntStream.range(0, outputs.size())
                .mapToObj(i -> new KernelDescriptor.Result(
                        outputs.get(i).name(),
                        outputs.get(i).type(),
                        outputs.get(i).state(),
                        operator.map(found -> found.identity().get(i).bits()).orElse(0L),
                        JvmCompiler.passedTap(forms, declaration.coordinates().size() + i)))
                .toList();
    }

    private List<KernelDescriptor.Result> components(ComponentAxis axis) {
        List<Array.Parameter> states = states(declaration, forms.written());
        return IntStream.range(0, axis.count())
                .mapToObj(i -> new KernelDescriptor.Result(
                        "out." + i,
                        declaration.outputs().get(0).type(),
                        states.isEmpty()
                                ? OptionalInt.empty()
                                : OptionalInt.of(states.get(i).position()),
                        0,
                        JvmCompiler.passedTap(forms, i)))
                .toList();
    }

    private Slicing slicing(ComponentAxis axis) {
        return new Slicing(
                axis,
                declaration.outputs().get(0).state(),
                forms.written().arrays().stream()
                        .map(Array.Parameter::part)
                        .filter(Objects::nonNull)
                        .map(Array.Parameter.Part::describe)
                        .toList());
    }

    private KernelDescriptor.Placing placing() {
        if (!(forms.written().gathering() instanceof Gathering.Merge merge)) {
            return KernelDescriptor.Placing.NONE;
        }
        return new KernelDescriptor.Placing(
                IntStream.range(0, merge.coordinates())
                        .mapToObj(i -> new KernelDescriptor.Result(
                                declaration.coordinates().get(i),
                                ElementType.INT,
                                OptionalInt.empty(),
                                0,
                                JvmCompiler.passedTap(forms, i)))
                        .toList(),
                !merge.stores());
    }

    private static FailureSite site(Failure failure) {
        return new FailureSite(
                FailureSite.Kind.valueOf(failure.kind().name()), failure.subject(), failure.file(), failure.line());
    }

    static ElementType type(Type type) {
        return ElementType.valueOf(type.name());
    }
}
