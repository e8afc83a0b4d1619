package dev.heddle.processor.jvm;

import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Gathering;
import dev.heddle.processor.ir.Kernel;
import dev.heddle.processor.ir.KernelForms;
import dev.heddle.processor.ir.Operator;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.ir.Walk;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The methods of {@link Folds} for one operator. */
final class ScalarFolds {
    private static final int BLOCK = 8;

    /** A larger operator is only ever applied to pairs. */
    private static final int MAX_BLOCK_STATEMENTS = 24;

    private final JavaClass type;
    private final KernelForms forms;
    private final Operator operator;

    private ScalarFolds(JavaClass type, KernelForms forms, Operator operator) {
        this.type = type;
        this.forms = forms;
        this.operator = operator;
    }

    static void write(JavaClass type, KernelForms forms, Kernel kernel, boolean unrolled) {
        Operator operator = ((Gathering.Combining) kernel.gathering()).operator();
        ScalarFolds folds = new ScalarFolds(type, forms, operator);
        int size = Walk.size(operator.body().statements()) + operator.left().size();
        int width = unrolled && size <= MAX_BLOCK_STATEMENTS ? BLOCK : 2;
        type.member("blockWidth", () -> "public int blockWidth() { return " + width + "; }");
        folds.combine();
        if (kernel.gathering() instanceof Gathering.Merge merge) {
            ScalarMerges.write(type, forms, merge);
        } else if (!(kernel.gathering() instanceof Gathering.Histogram)) {
            folds.fold("foldPairs", 2);
            folds.fold("foldBlocks", width);
        }
        if (kernel.gathering() instanceof Gathering.Reduce && unrolled) {
            folds.fours();
            Rankings.of(operator)
                    .ifPresent(ranking -> type.member(
                            "ranking",
                            () -> "public Ranking ranking() { return new Ranking(" + ranking.key() + ", "
                                    + ranking.greatestWins() + ", Ranking.Ties." + ranking.ties() + "); }"));
        } else if (kernel.gathering() instanceof Gathering.Scan && kernel.combinesInAnyOrder()) {
            folds.runningTotal();
        } else if (kernel.gathering() instanceof Gathering.Scan) {
            folds.scan("scanPairs", 2);
            folds.scan("scanBlocks", width);
        }
    }

    private void combine() {
        new Loop("combine(Strip left, Strip right, Strip target, int count)").each(loop -> {
            // One bare subscript for all arrays lets the JIT compiler vectorise the loop.
            List<Expr> total = Combiner.apply(loop.code, operator, loop.load("left", null), loop.load("right", null));
            loop.flush(total);
            loop.store("target", null, total);
        });
    }

    private void fold(String name, int width) {
        new Loop(name + "(Strip source, int from, Strip target, int to, int count)").each(loop -> {
            List<Expr> total = Combiner.tree(loop.code, operator, loop.block(width, width));
            loop.flush(total);
            loop.store("target", "to + i", total);
        });
    }

    private void fours() {
        new Loop("foldFours(Strip source, int distance, Strip target, int count)").each(loop -> {
            List<Expr> total = Combiner.tree(
                    loop.code,
                    operator,
                    IntStream.range(0, 4)
                            .mapToObj(k -> loop.load("source", k + " * distance + i"))
                            .toList());
            loop.flush(total);
            loop.store("target", "i", total);
        });
    }

    private void runningTotal() {
        Loop running = new Loop("scanRun(Strip source, Strip carry, Strip target, int count)");
        List<Expr> total = running.load("carry", "0");
        running.each(loop -> {
            List<Expr> next = Combiner.apply(loop.code, operator, total, loop.load("source", "i"));
            loop.flush(next);
            loop.store("target", "i", next);
            for (int component = 0; component < total.size(); component++) {
                loop.method.line(
                        loop.printer.text(total.get(component)) + " = " + loop.printer.text(next.get(component)) + ";");
            }
        });
    }

    private void scan(String name, int width) {
        new Loop(name + "(Strip source, int from, Strip carries, int carry, Strip target, int count)").each(loop -> {
            List<Expr> carry = loop.load("carries", "carry + i");
            List<List<Expr>> totals =
                    new ArrayList<>(Combiner.totals(loop.code, operator, carry, loop.block(width, width - 1)));
            totals.add(loop.load("carries", "carry + i + 1"));
            loop.flush(totals.stream().flatMap(List::stream).toList());
            for (int k = 0; k < width; k++) {
                loop.store("target", inBlock(width, k), totals.get(k));
            }
        });
    }

    private static String inBlock(int width, int k) {
        return "from + " + width + " * i + " + k;
    }

    /** A method that is one loop, whose body loads, computes and stores. */
    private final class Loop {
        private final JavaMethod method;
        private final ScalarPrinter printer;
        private final Builder code = new Builder();

        Loop(String signature) {
            method = new JavaMethod("public void " + signature);
            printer = new ScalarPrinter(type, method, forms, (user, leaf) -> null);
        }

        void each(Consumer<Loop> body) {
            method.block("for (int i = 0; i < count; i++)", () -> body.accept(this));
            type.add(method);
        }

        List<List<Expr>> block(int width, int values) {
            return IntStream.range(0, values)
                    .mapToObj(k -> load("source", inBlock(width, k)))
                    .toList();
        }

        List<Expr> load(String strip, @Nullable String position) {
            List<Expr> value = new ArrayList<>();
            for (int component = 0; component < operator.left().size(); component++) {
                Var loaded = operator.left().get(component).twin();
                printer.declare(loaded, cell(strip, component, position));
                value.add(loaded);
            }
            return value;
        }

        /** Prints the code so far, which gives these values. */
        void flush(List<Expr> values) {
            printer.printOutlined(new Body(code.statements(), values));
        }

        void store(String strip, @Nullable String position, List<Expr> value) {
            for (int component = 0; component < value.size(); component++) {
                method.line(cell(strip, component, position) + " = " + printer.text(value.get(component)) + ";");
            }
        }

        /** With no position, cell {@code i} of a strip that starts at cell 0. */
        private String cell(String strip, int component, @Nullable String position) {
            Type cellType = operator.left().get(component).type();
            return position == null
                    ? method.array(strip, component, cellType) + "[i]"
                    : method.cell(strip, component, cellType, position);
        }
    }
}
