package dev.heddle.processor.jvm;

import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.KernelForms;
import dev.heddle.processor.ir.Operator;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.lowering.StraightLine;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;

/** The methods of {@link VectorFolds} for one operator. */
final class VectorTree {
    private static final int MAX_OPERATIONS = 24;

    private final JavaClass type;
    private final KernelForms forms;
    private final Operator operator;
    private final StraightLine line;
    private final VectorSpecies species;

    private VectorTree(JavaClass type, KernelForms forms, Operator operator, StraightLine line) {
        this.type = type;
        this.forms = forms;
        this.operator = operator;
        this.line = line;
        this.species = new VectorSpecies(type, Type.INT);
    }

    /** The operator as vector operations, if it can be. */
    static Optional<StraightLine> vectorised(Operator operator) {
        return StraightLine.of(operator)
                .filter(VectorPrinter::supports)
                .filter(line -> line.operations().size() + 4 * operator.left().size() <= MAX_OPERATIONS);
    }

    static void write(JavaClass type, KernelForms forms, Operator operator, StraightLine line) {
        VectorTree tree = new VectorTree(type, forms, operator, line);
        tree.fours();
        if (forms.general().combinesInAnyOrder()) {
            tree.quarters();
        } else {
            tree.halves();
            tree.neighbours();
        }
        tree.species.declare();
    }

    private void fours() {
        Fold fold = new Fold("public void foldFours(Strip source, int distance, Strip target, int count)");
        fold.method.block("for (int i = 0; i < count; i += LANES)", () -> fold.store(fold.four("distance", "i"), "i"));
        type.add(fold.method);
    }

    private void quarters() {
        Fold fold = new Fold("public void foldQuarters(Strip source, Strip target, int count)");
        List<Expr> total = fold.four("count", "0");
        fold.method.block("for (int i = LANES; i < count; i += LANES)", () -> {
            List<Expr> next = fold.apply(total, fold.four("count", "i"));
            for (int component = 0; component < total.size(); component++) {
                fold.vectors.assign(total.get(component), next.get(component));
            }
        });
        fold.store(total, "0");
        type.add(fold.method);
    }

    /** Shifted loads and blends do the work of shuffles. */
    private void halves() {
        Fold fold = new Fold("public void mergeHalves(Strip source, int apart, Strip target, int half, int distance)");
        fold.method.block(
                "for (int i = 0; i < half; i += LANES)",
                () -> fold.store(
                        fold.apply(fold.loadEither("0", "apart - distance"), fold.loadEither("distance", "apart")),
                        "i"));
        type.add(fold.method);
    }

    private void neighbours() {
        Fold fold = new Fold("public void mergeNeighbours(Strip source, Strip target, int half)");
        fold.method.block(
                "for (int i = 0; i < half; i += LANES)",
                () -> fold.store(fold.apply(fold.load("2 * i"), fold.load("2 * i + LANES")), "i"));
        type.add(fold.method);
    }

    /** A method that folds vectors of {@code source} into {@code target}. */
    private final class Fold {
        private final JavaMethod method;
        private final VectorPrinter vectors;

        Fold(String header) {
            method = new JavaMethod(header);
            ScalarPrinter scalars = new ScalarPrinter(type, method, forms, leaf -> null);
            vectors = new VectorPrinter(method, species, scalars);
            scalars.print(line.invariant());
        }

        List<Expr> four(String distance, String position) {
            List<List<Expr>> values = IntStream.range(0, 4)
                    .mapToObj(k -> load(k + " * " + distance + " + " + position))
                    .toList();
            return apply(apply(values.get(0), values.get(1)), apply(values.get(2), values.get(3)));
        }

        List<Expr> load(String position) {
            return each((value, component) -> vectors.load(value, source(value, component), at(component, position)));
        }

        /** From offsets that do not change in the loop, to which {@code i} is added last, so that its checks go. */
        List<Expr> loadEither(String whereClear, String whereSet) {
            return each((value, component) -> vectors.loadEither(
                    value,
                    source(value, component),
                    at(component, "(" + whereClear + ") + i"),
                    at(component, "(" + whereSet + ") + i"),
                    hasDistance(VectorSpecies.lane(value.type()))));
        }

        List<Expr> apply(List<Expr> left, List<Expr> right) {
            for (int component = 0; component < left.size(); component++) {
                vectors.alias(operator.left().get(component), left.get(component));
                vectors.alias(operator.right().get(component), right.get(component));
            }
            line.operations().forEach(vectors::print);
            return each(
                    (value, component) -> vectors.alias(value, line.results().get(component)));
        }

        void store(List<Expr> value, String position) {
            for (int component = 0; component < value.size(); component++) {
                vectors.store(
                        value.get(component),
                        method.array("target", component, value.get(component).type()),
                        position);
            }
        }

        /** A new variable for each component, which {@code definer} gives its vector. */
        private List<Expr> each(ObjIntConsumer<Var> definer) {
            List<Expr> value = new ArrayList<>();
            for (Var operand : operator.left()) {
                Var component = operand.twin();
                definer.accept(component, value.size());
                value.add(component);
            }
            return value;
        }

        private String source(Var value, int component) {
            return method.array("source", component, value.type());
        }

        private String at(int component, String position) {
            return method.start("source", component) + " + " + position;
        }

        /** The mask of the lanes whose number has the distance's bit. */
        private String hasDistance(Type lane) {
            Type integers = VectorPrinter.integral(lane);
            String bit = vectors.laneNumbers(integers) + ".and((" + integers.javaName() + ") distance)";
            return method.fetch("var", "hasDistance" + lane.name(), vectors.nonZero(bit, lane));
        }
    }
}
