package dev.heddle.processor.frontend;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.util.TreePath;
import com.sun.source.util.Trees;
import dev.heddle.annotations.Op;
import dev.heddle.processor.diagnostics.Message;
import dev.heddle.processor.diagnostics.Reporter;
import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Gathering;
import dev.heddle.processor.ir.Kernel;
import dev.heddle.processor.ir.Operator;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.signature.Combiner;
import dev.heddle.processor.signature.Names;
import dev.heddle.processor.signature.Parameter;
import dev.heddle.processor.signature.Signature;
import dev.heddle.processor.signature.ValueType;
import dev.heddle.runtime.format.KernelDescriptor.Kind;
import dev.heddle.runtime.format.KernelFacts;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Lowers the kernels of one compilation. It types method bodies, so it must not run during a processing round. */
public final class FrontEnd {
    /**
     * A kernel as written.
     *
     * @param files all the sources that went into it
     * @param methods the kernel's own, then those that it inlines
     */
    public record Lowered(Kernel kernel, List<SourceFile> files, List<KernelFacts.Method> methods) {}

    private final Sources sources;
    private final Constants constants;
    private final Reporter reporter;

    /** {@code units} are all the files being compiled, which are searched for writes to tables. */
    public FrontEnd(Trees trees, Collection<CompilationUnitTree> units, Reporter reporter) {
        this.reporter = reporter;
        sources = new Sources(trees);
        constants = new Constants(sources, new TableChanges(sources, units));
    }

    /** Empty if the kernel is refused, which is reported, or if it has errors that javac reports. */
    public Optional<Lowered> lower(Signature signature) {
        return sources.declaration(signature.method()).flatMap(path -> new KernelLowering(signature, path).lower());
    }

    private final class KernelLowering {
        private final Signature signature;
        private final TreePath declaration;
        private final Set<CompilationUnitTree> units = new LinkedHashSet<>();
        private final Set<KernelFacts.Method> methods = new LinkedHashSet<>();
        private final List<Var> indices = new ArrayList<>();
        private final List<Var> scalars = new ArrayList<>();
        private final List<Array.Parameter> arrays = new ArrayList<>();

        KernelLowering(Signature signature, TreePath declaration) {
            this.signature = signature;
            this.declaration = declaration;
        }

        Optional<Lowered> lower() {
            Optional<Body> body = body(this::element);
            Optional<Gathering> gathering = gathering();
            if (body.isEmpty() || gathering.isEmpty()) {
                return Optional.empty();
            }
            Kernel kernel = new Kernel(
                    signature.name(),
                    List.copyOf(indices),
                    List.copyOf(scalars),
                    List.copyOf(arrays),
                    signature.kind() == Kind.HISTOGRAM && signature.returned() instanceof ValueType.Primitive
                            ? new Body(
                                    body.get().statements(),
                                    List.of(body.get().results().get(0), Const.of(1L)))
                            : body.get(),
                    gathering.get(),
                    signature.fastMath());
            return Optional.of(
                    new Lowered(kernel, units.stream().map(SourceFile::new).toList(), List.copyOf(methods)));
        }

        private Optional<Body> body(Function<Lowering, Value> writer) {
            Lowering lowering = new Lowering(sources, constants, declaration, Limits.LOCAL_ARRAY_CELLS);
            Value result = lowering.run(() -> writer.apply(lowering).map(lowering.out::share));
            lowering.errors().forEach(error -> reporter.error(error.place(), error.problem()));
            units.addAll(lowering.units());
            lowering.inlined().forEach(method -> sources.span(method).ifPresent(methods::add));
            return result instanceof Value.Plain plain
                    ? Optional.of(new Body(lowering.out.current().statements(), plain.leaves()))
                    : Optional.empty();
        }

        private Value element(Lowering lowering) {
            List<Value> arguments = signature.parameters().stream()
                    .map(parameter -> argument(lowering, parameter))
                    .toList();
            Value result = lowering.inline(signature.method(), Value.Missing.VALUE, arguments, declaration);
            if (signature.combiner().isEmpty()) {
                return Records.observed(lowering, result.map(lowering.out::share), declaration);
            }
            refuseComputedAccessors(lowering, signature.returned());
            return result;
        }

        private Value argument(Lowering lowering, Parameter parameter) {
            ValueType type = lowering.cellType(parameter.element().asType(), declaration);
            if (parameter instanceof Parameter.Cells cells) {
                arrays.add(cells.array());
                return new Value.View(type, List.of(cells.array()), List.of());
            }
            refuseComputedAccessors(lowering, type);
            List<Var> variables = variables(type, parameter.name());
            (parameter instanceof Parameter.Coordinate ? indices : scalars).addAll(variables);
            return new Value.Plain(type, List.copyOf(variables));
        }

        /** A launcher sees a record through its accessors, and a body or an operator sees its fields. */
        private void refuseComputedAccessors(Lowering lowering, ValueType type) {
            if (type instanceof ValueType.Composite composite) {
                composite
                        .records()
                        .flatMap(record -> Records.computedAccessors(sources, record).values().stream())
                        .forEach(accessor -> lowering.note(Refusal.at(
                                sources.declaration(accessor).orElseThrow(),
                                Message.COMPUTED_ACCESSOR,
                                Names.qualified(accessor))));
            }
        }

        private Optional<Gathering> gathering() {
            if (signature.combiner().isEmpty()) {
                return Optional.of(signature.isBinned() ? new Gathering.Scatter() : new Gathering.Stencil());
            }
            return operator(signature.combiner().get()).map(operator -> switch (signature.kind()) {
                case REDUCE -> new Gathering.Reduce(operator, signature.along());
                case HISTOGRAM -> new Gathering.Histogram(operator);
                default ->
                    new Gathering.Scan(operator, signature.along().get(0), signature.kind() == Kind.EXCLUSIVE_SCAN);
            });
        }

        private Optional<Operator> operator(Combiner combiner) {
            ValueType type = signature.output();
            List<Var> left = variables(type, "left");
            List<Var> right = variables(type, "right");
            if (combiner instanceof Combiner.Custom custom) {
                List<Value> operands =
                        List.of(new Value.Plain(type, List.copyOf(left)), new Value.Plain(type, List.copyOf(right)));
                Optional<Body> body =
                        body(lowering -> lowering.inline(custom.combine(), Value.Missing.VALUE, operands, declaration));
                return body(lowering -> constants.read(custom.identity(), lowering, declaration))
                        .map(identity -> identity.results().stream()
                                .map(Const.class::cast)
                                .toList())
                        .flatMap(identity -> body.map(found -> new Operator(left, right, found, identity, null)));
            }
            Op op = ((Combiner.BuiltIn) combiner).op();
            List<Expr> results = IntStream.range(0, left.size())
                    .mapToObj(i -> BuiltInOperators.apply(op, left.get(i), right.get(i)))
                    .toList();
            List<Const> identity = left.stream()
                    .map(leaf -> BuiltInOperators.identity(op, leaf.type()))
                    .toList();
            return Optional.of(new Operator(left, right, new Body(List.of(), results), identity, op));
        }
    }

    private static List<Var> variables(ValueType type, String name) {
        return type.leaves().stream()
                .map(leaf -> Var.value(leaf.name(name), leaf.type()))
                .toList();
    }
}
