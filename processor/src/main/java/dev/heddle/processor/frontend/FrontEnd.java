package dev.heddle.processor.frontend;

import com.sun.source.util.TreePath;
import dev.heddle.annotations.Op;
import dev.heddle.processor.diagnostics.Message;
import dev.heddle.processor.diagnostics.Reporter;
import dev.heddle.processor.frontend.function.Member;
import dev.heddle.processor.frontend.function.Reference;
import dev.heddle.processor.frontend.function.Refusal;
import dev.heddle.processor.frontend.function.Site;
import dev.heddle.processor.frontend.inline.Inliner;
import dev.heddle.processor.frontend.inline.Lowering;
import dev.heddle.processor.frontend.inline.Value;
import dev.heddle.processor.frontend.syntax.Translator;
import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Exprs;
import dev.heddle.processor.ir.Gathering;
import dev.heddle.processor.ir.Kernel;
import dev.heddle.processor.ir.Operator;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.ir.tools.ComponentReads;
import dev.heddle.processor.signature.Combiner;
import dev.heddle.processor.signature.Names;
import dev.heddle.processor.signature.Parameter;
import dev.heddle.processor.signature.Signature;
import dev.heddle.processor.signature.ValueType;
import dev.heddle.runtime.format.ComponentAxis;
import dev.heddle.runtime.format.KernelDescriptor.Kind;
import dev.heddle.runtime.format.KernelFacts;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.util.ElementFilter;

/** Lowers the kernels of one compilation. */
public final class FrontEnd {
    /**
     * A kernel as written.
     *
     * @param used the kernel's own method, then every member that went into it
     * @param methods the lines of those that are methods of this compilation
     */
    public record Lowered(Kernel kernel, List<Member> used, List<KernelFacts.Method> methods) {}

    private final Translator program;
    private final Inliner inliner;
    private final Reporter reporter;

    public FrontEnd(Translator program, Reporter reporter) {
        this.program = program;
        this.reporter = reporter;
        inliner = new Inliner(program);
    }

    /** Empty if the kernel is refused, which is reported, or if it has errors that javac reports. */
    public Optional<Lowered> lower(Signature signature) {
        return program.site(signature.method()).flatMap(site -> new KernelLowering(signature, site).lower());
    }

    private final class KernelLowering {
        private final Signature signature;
        private final Site declaration;
        private final Map<Reference, Member> used = new LinkedHashMap<>();
        private final List<Var> indices = new ArrayList<>();
        private final List<Var> scalars = new ArrayList<>();
        private final List<Var> carried = new ArrayList<>();
        private final List<Array.Parameter> arrays = new ArrayList<>();

        KernelLowering(Signature signature, Site declaration) {
            this.signature = signature;
            this.declaration = declaration;
        }

        Optional<Lowered> lower() {
            Optional<Body> body = body(this::element).map(ComponentReads::pruned);
            Optional<Gathering> gathering = gathering();
            if (body.isEmpty() || gathering.isEmpty()) {
                return Optional.empty();
            }
            Kernel kernel = new Kernel(
                    signature.name(),
                    List.copyOf(indices),
                    List.copyOf(scalars),
                    List.copyOf(arrays),
                    new Body(body.get().statements(), gathered(body.get().results())),
                    gathering.get(),
                    signature.fastMath());
            List<KernelFacts.Method> methods = used.keySet().stream()
                    .flatMap(member -> program.span(member).stream())
                    .distinct()
                    .toList();
            return Optional.of(new Lowered(kernel, List.copyOf(used.values()), methods));
        }

        private Optional<Body> body(Function<Lowering, Value> writer) {
            Lowering lowering = inliner.start(declaration);
            Optional<Body> body = lowering.body(() -> writer.apply(lowering));
            for (Refusal.Placed error : lowering.errors()) {
                TreePath place = error.site().tree();
                reporter.error(Objects.requireNonNull(place == null ? declaration.tree() : place), error.problem());
            }
            lowering.used().forEach(member -> used.putIfAbsent(member.reference(), member));
            return body;
        }

        private Value element(Lowering lowering) {
            List<Value> arguments =
                    signature.parameters().stream().map(this::argument).toList();
            Reference method = program.reference(signature.method());
            Value result = signature
                    .components()
                    .map(axis -> lowering.callForCells(method, arguments, axis.count(), declaration))
                    .orElseGet(() -> lowering.call(method, arguments, declaration));
            signature.parameters(Parameter.Uniform.class).forEach(uniform -> crosses(lowering, uniform.type(), true));
            signature.parameters(Parameter.Cells.class).forEach(cells -> crosses(lowering, cells.type(), true));
            crosses(lowering, signature.returned(), signature.combiner().isPresent());
            return signature.combiner().isPresent() ? result : observed(lowering, signature.returned(), result);
        }

        private Value argument(Parameter parameter) {
            if (parameter instanceof Parameter.Cells cells) {
                arrays.addAll(cells.arrays());
                Value zero = value(cells.type(), variables(cells.type(), "")).zero();
                return new Value.View(zero, List.copyOf(cells.arrays()), List.of());
            }
            ValueType type = ValueType.of(parameter.element().asType()).orElseThrow();
            List<Var> variables = variables(type, parameter.name());
            (parameter instanceof Parameter.Coordinate ? indices : scalars).addAll(variables);
            if (parameter instanceof Parameter.Uniform uniform && uniform.carry()) {
                carried.addAll(variables);
            }
            return value(type, variables);
        }

        /**
         * A type that passes between the launcher and the kernel, which must agree on it. A launcher sees a record
         * through its accessors, and a body or an operator sees its {@code fields}.
         */
        private void crosses(Lowering lowering, ValueType type, boolean fields) {
            if (type instanceof ValueType.Enumeration enumeration) {
                lowering.dependOn(program.values(enumeration.element()));
            } else if (type instanceof ValueType.Composite record) {
                lowering.dependOn(Translator.components(program.name(record.element())));
                for (ValueType.Component component : record.components()) {
                    crosses(lowering, component.type(), fields);
                    computedAccessor(lowering, record, component)
                            .filter(accessor -> fields)
                            .ifPresent(accessor -> lowering.note(Refusal.at(
                                    program.site(accessor).orElse(declaration),
                                    Message.COMPUTED_ACCESSOR,
                                    Names.qualified(accessor))));
                }
            }
        }

        /** The component's accessor, if it does more than return its field. */
        private Optional<ExecutableElement> computedAccessor(
                Lowering lowering, ValueType.Composite record, ValueType.Component component) {
            return ElementFilter.methodsIn(record.element().getEnclosedElements()).stream()
                    .filter(method -> method.getParameters().isEmpty()
                            && method.getSimpleName().contentEquals(component.name()))
                    .findFirst()
                    .filter(accessor -> {
                        lowering.dependOn(program.reference(accessor));
                        return program.find(program.reference(accessor))
                                .filter(member -> !member.function().returnsField(component.name()))
                                .isPresent();
                    });
        }

        /** The value as a caller sees it, through its accessors. */
        private Value observed(Lowering lowering, ValueType type, Value value) {
            if (!(type instanceof ValueType.Composite record && value instanceof Value.Struct struct)) {
                return value;
            }
            List<Value> parts = new ArrayList<>();
            for (ValueType.Component component : record.components()) {
                Value part = computedAccessor(lowering, record, component)
                        .map(accessor -> lowering.call(program.reference(accessor), List.of(struct), declaration))
                        .orElse(struct.parts().get(parts.size()));
                parts.add(observed(lowering, component.type(), part));
            }
            return new Value.Struct(struct.names(), parts);
        }

        /** What the method returns, as its {@link Gathering} takes it. */
        private List<Expr> gathered(List<Expr> results) {
            if (signature.kind() == Kind.FILTER) {
                return List.of(Exprs.cast(Type.BYTE, Exprs.select(results.get(0), Const.of(1), Const.of(0))));
            }
            return signature.kind() == Kind.HISTOGRAM && signature.returned() instanceof ValueType.Primitive
                    ? List.of(results.get(0), Const.of(1L))
                    : results;
        }

        private Optional<Gathering> gathering() {
            int coordinates = signature.coordinates().size();
            if (signature.kind() == Kind.FILTER) {
                return Optional.of(new Gathering.Filter());
            } else if (signature.kind().isSweep()) {
                return Optional.of(new Gathering.Sweep(
                        signature.along().get(0), signature.kind() == Kind.REVERSE_SWEEP, List.copyOf(carried)));
            } else if (signature.combiner().isEmpty() && coordinates > 1) {
                List<Var> left = variables(signature.output(), "left");
                List<Var> right = variables(signature.output(), "right");
                Operator replace =
                        new Operator(left, right, new Body(List.of(), List.copyOf(right)), zeros(left), null);
                return Optional.of(new Gathering.Merge(replace, coordinates, true));
            } else if (signature.combiner().isEmpty()) {
                return Optional.of(
                        signature.isBinned()
                                ? new Gathering.Scatter()
                                : new Gathering.Stencil(signature
                                        .components()
                                        .filter(ComponentAxis::last)
                                        .isPresent()));
            }
            return operator(signature.combiner().get()).map(operator -> switch (signature.kind()) {
                case REDUCE -> new Gathering.Reduce(operator, signature.along());
                case HISTOGRAM -> new Gathering.Histogram(operator);
                case SCATTER -> new Gathering.Merge(operator, coordinates, false);
                default ->
                    new Gathering.Scan(operator, signature.along().get(0), signature.kind() == Kind.EXCLUSIVE_SCAN);
            });
        }

        private Optional<Operator> operator(Combiner combiner) {
            ValueType type = signature.output();
            List<Var> left = variables(type, "left");
            List<Var> right = variables(type, "right");
            if (combiner instanceof Combiner.Custom custom) {
                List<Value> operands = List.of(value(type, left), value(type, right));
                Optional<Body> body = body(lowering ->
                        lowering.call(program.offered(custom.combine(), declaration), operands, declaration));
                if (custom.identity().isEmpty()) {
                    return body.map(found -> new Operator(left, right, found, zeros(left), null));
                }
                return body(lowering -> lowering.constant(
                                program.offered(custom.identity().get(), declaration), declaration))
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

    private static List<Const> zeros(List<Var> like) {
        return like.stream().map(leaf -> Const.zero(leaf.type())).toList();
    }

    private static List<Var> variables(ValueType type, String name) {
        return type.leaves().stream()
                .map(leaf -> Var.value(leaf.name(name), leaf.type()))
                .toList();
    }

    private static Value value(ValueType type, List<Var> leaves) {
        if (type instanceof ValueType.Composite record) {
            return new Value.Struct(
                    record.components().stream().map(ValueType.Component::name).toList(),
                    record.components().stream()
                            .map(part -> value(part.type(), part.slice(leaves)))
                            .toList());
        }
        return new Value.Scalar(leaves.get(0));
    }
}
