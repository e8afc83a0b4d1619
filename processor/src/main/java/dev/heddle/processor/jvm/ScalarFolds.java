package dev.heddle.processor.jvm;

import static dev.heddle.processor.jvm.Rows.I;
import static dev.heddle.processor.jvm.bytecode.Values.constant;
import static dev.heddle.processor.jvm.bytecode.Values.literal;
import static dev.heddle.processor.jvm.bytecode.Values.number;

import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Gathering;
import dev.heddle.processor.ir.Kernel;
import dev.heddle.processor.ir.Operator;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.ir.Walk;
import dev.heddle.processor.jvm.bytecode.JvmMethod;
import dev.heddle.processor.jvm.bytecode.Value;
import dev.heddle.processor.jvm.bytecode.Value.Local;
import dev.heddle.runtime.spi.cpu.Folds;
import dev.heddle.runtime.spi.cpu.Ranking;
import dev.heddle.runtime.spi.cpu.Strip;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** The methods of {@link Folds} for one operator. */
final class ScalarFolds {
    private static final int BLOCK = 8;

    /** A larger operator is only ever applied to pairs. */
    private static final int MAX_BLOCK_STATEMENTS = 24;

    private static final Local SOURCE = new Local("source", Strip.class);
    private static final Local TARGET = new Local("target", Strip.class);
    private static final Local CARRIES = new Local("carries", Strip.class);
    private static final Local FROM = new Local("from", int.class);
    private static final Local COUNT = new Local("count", int.class);

    private final Form form;
    private final Operator operator;

    private ScalarFolds(Form form, Operator operator) {
        this.form = form;
        this.operator = operator;
    }

    static void write(Form form, Kernel kernel, boolean unrolled) {
        Operator operator = ((Gathering.Combining) kernel.gathering()).operator();
        ScalarFolds folds = new ScalarFolds(form, operator);
        int size = Walk.size(operator.body().statements()) + operator.left().size();
        int width = unrolled && size <= MAX_BLOCK_STATEMENTS ? BLOCK : 2;
        form.answer("blockWidth", number(width));
        folds.combine();
        if (kernel.gathering() instanceof Gathering.Merge merge) {
            ScalarMerges.write(form, merge);
        } else if (!(kernel.gathering() instanceof Gathering.Histogram)) {
            folds.fold("foldPairs", 2);
            folds.fold("foldBlocks", width);
        }
        if (kernel.gathering() instanceof Gathering.Reduce && unrolled) {
            folds.fours();
            Rankings.of(operator)
                    .ifPresent(ranking -> form.answer(
                            "ranking",
                            new Value.New(
                                    Ranking.class,
                                    List.of(
                                            number(ranking.key()),
                                            literal(Const.of(ranking.greatestWins())),
                                            constant(ranking.ties())))));
        } else if (kernel.gathering() instanceof Gathering.Scan && kernel.combinesInAnyOrder()) {
            folds.runningTotal();
        } else if (kernel.gathering() instanceof Gathering.Scan) {
            folds.scan("scanPairs", 2);
            folds.scan("scanBlocks", width);
        }
    }

    private void combine() {
        Local left = new Local("left", Strip.class);
        Local right = new Local("right", Strip.class);
        new Loop("combine", left, right, TARGET, COUNT).each(loop -> {
            // One bare subscript for all arrays lets the JIT compiler vectorise the loop.
            List<Expr> total = Combiner.apply(loop.code, operator, loop.load(left), loop.load(right));
            loop.flush(total);
            loop.store(total);
        });
    }

    private void fold(String name, int width) {
        Local to = new Local("to", int.class);
        new Loop(name, SOURCE, FROM, TARGET, to, COUNT).each(loop -> {
            List<Expr> total = Combiner.tree(loop.code, operator, loop.block(width, width));
            loop.flush(total);
            loop.store(total, to, I);
        });
    }

    private void fours() {
        Local distance = new Local("distance", int.class);
        new Loop("foldFours", SOURCE, distance, TARGET, COUNT).each(loop -> {
            List<Expr> total = Combiner.tree(
                    loop.code,
                    operator,
                    IntStream.range(0, 4)
                            .mapToObj(k -> loop.load(SOURCE, number(k).times(distance), I))
                            .toList());
            loop.flush(total);
            loop.store(total, I);
        });
    }

    private void runningTotal() {
        Loop running = new Loop("scanRun", SOURCE, CARRIES, TARGET, COUNT);
        List<Expr> total = running.load(CARRIES, number(0));
        running.each(loop -> {
            List<Expr> next = Combiner.apply(loop.code, operator, total, loop.load(SOURCE, I));
            loop.flush(next);
            loop.store(next, I);
            for (int component = 0; component < total.size(); component++) {
                loop.method.assign(loop.writer.value(total.get(component)), loop.writer.value(next.get(component)));
            }
        });
    }

    private void scan(String name, int width) {
        Local first = new Local("carry", int.class);
        new Loop(name, SOURCE, FROM, CARRIES, first, TARGET, COUNT).each(loop -> {
            List<Expr> carry = loop.load(CARRIES, first, I);
            List<List<Expr>> totals =
                    new ArrayList<>(Combiner.totals(loop.code, operator, carry, loop.block(width, width - 1)));
            totals.add(loop.load(CARRIES, first, I, number(1)));
            loop.flush(totals.stream().flatMap(List::stream).toList());
            for (int k = 0; k < width; k++) {
                loop.store(totals.get(k), inBlock(width, k));
            }
        });
    }

    private static Value[] inBlock(int width, int k) {
        return new Value[] {FROM, number(width).times(I), number(k)};
    }

    /** A method that is one loop, whose body loads, computes and stores. */
    private final class Loop {
        private final JvmMethod method;
        private final ScalarWriter writer;
        private final Builder code = new Builder();

        Loop(String name, Local... parameters) {
            method = JvmMethod.overriding(void.class, name, parameters);
            writer = new ScalarWriter(form, method, (user, leaf) -> null);
        }

        void each(Consumer<Loop> body) {
            Rows.upTo(method, COUNT, () -> body.accept(this));
            form.type().add(method);
        }

        List<List<Expr>> block(int width, int values) {
            return IntStream.range(0, values)
                    .mapToObj(k -> load(SOURCE, inBlock(width, k)))
                    .toList();
        }

        List<Expr> load(Local strip, Value... distances) {
            List<Expr> value = new ArrayList<>();
            for (int component = 0; component < operator.left().size(); component++) {
                Var loaded = operator.left().get(component).twin();
                writer.declare(loaded, cell(strip, component, distances));
                value.add(loaded);
            }
            return value;
        }

        /** Writes the code so far, which gives these values. */
        void flush(List<Expr> values) {
            writer.writeOutlined(new Body(code.statements(), values));
        }

        void store(List<Expr> value, Value... distances) {
            for (int component = 0; component < value.size(); component++) {
                method.assign(cell(TARGET, component, distances), writer.value(value.get(component)));
            }
        }

        /** With no distances, cell {@code i} of a strip that starts at cell 0. */
        private Value cell(Local strip, int component, Value... distances) {
            Type cellType = operator.left().get(component).type();
            return distances.length == 0
                    ? Rows.array(method, strip, component, cellType).at(I)
                    : Rows.cell(method, strip, component, cellType, distances);
        }
    }
}
