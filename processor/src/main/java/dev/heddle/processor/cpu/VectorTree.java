package dev.heddle.processor.cpu;

import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.KernelForms;
import dev.heddle.processor.ir.Operator;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.Var;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The lowest levels of a fold for the Vector API.
 *
 * <p>A level merges two vectors into one. At distance d, the lanes whose number has that bit clear take pairs d apart
 * from the first vector, and the other lanes take them from the second, so shifted loads and blends do the work of
 * shuffles. After the distances 1, 2, 4 and so on, lane k holds the total of vector k. Where order is free, a level
 * simply merges lane with lane.
 */
final class VectorTree {
    private static final int MAX_OPERATIONS = 24;

    private VectorTree() {}

    /** The operator as vector operations, if it can be. */
    static Optional<StraightLine> vectorised(Operator operator) {
        List<Var> sources = Stream.concat(operator.left().stream(), operator.right().stream())
                .toList();
        return StraightLine.of(operator.body(), sources)
                .filter(VectorPrinter::supports)
                .filter(line -> line.operations().size() + 2 * sources.size() <= MAX_OPERATIONS);
    }

    static void write(JavaClass type, KernelForms forms, Operator operator, StraightLine line) {
        VectorSpecies species = new VectorSpecies(type);
        JavaMethod level =
                new JavaMethod("private static void level(Strip source, Strip target, int count, int distance)");
        ScalarPrinter scalars = new ScalarPrinter(type, level, forms, leaf -> null);
        VectorPrinter vectors = new VectorPrinter(level, species, scalars);
        boolean anyOrder = forms.general().combinesInAnyOrder();
        scalars.print(line.invariant());
        level.block("for (int i = 0; i < count; i += LANES)", () -> {
            for (int component = 0; component < operator.left().size(); component++) {
                Var left = operator.left().get(component);
                Var right = operator.right().get(component);
                String array = level.array("source", component, left.type());
                String first = level.start("source", component) + " + 2 * i";
                if (anyOrder) {
                    vectors.load(left, array, first);
                    vectors.load(right, array, first + " + LANES");
                } else {
                    String fromSecond = fromSecond(level, vectors, VectorSpecies.lane(left.type()));
                    vectors.loadEither(left, array, first, first + " + LANES - distance", fromSecond);
                    vectors.loadEither(right, array, first + " + distance", first + " + LANES", fromSecond);
                }
            }
            line.operations().forEach(vectors::print);
            for (int component = 0; component < line.results().size(); component++) {
                Expr total = line.results().get(component);
                vectors.store(total, level.array("target", component, total.type()), "i");
            }
        });
        type.add(level);
        JavaMethod fold = new JavaMethod("public void foldBlocks(Strip source, Strip target, int count)");
        fold.block(
                "for (int distance = 1; distance < LANES; distance *= 2)",
                () -> fold.line("level(distance == 1 ? source : target, target, count / (2 * distance), distance);"));
        type.add(fold);
        species.declare();
    }

    private static String fromSecond(JavaMethod level, VectorPrinter vectors, Type lane) {
        Type integers = VectorPrinter.integral(lane);
        String bit = vectors.laneNumbers(integers) + ".and((" + integers.javaName() + ") distance)";
        return level.fetch("var", "fromSecond" + lane.name(), vectors.nonZero(bit, lane));
    }
}
