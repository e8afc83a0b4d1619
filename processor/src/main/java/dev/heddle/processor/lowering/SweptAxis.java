package dev.heddle.processor.lowering;

import static dev.heddle.processor.ir.Exprs.and;
import static dev.heddle.processor.ir.Exprs.max;
import static dev.heddle.processor.ir.Exprs.min;
import static dev.heddle.processor.ir.Exprs.negate;
import static dev.heddle.processor.lowering.Loops.ONE;
import static dev.heddle.processor.lowering.Loops.ZERO;
import static dev.heddle.processor.lowering.Loops.forRange;
import static dev.heddle.processor.lowering.Loops.log2;
import static dev.heddle.processor.lowering.Loops.minus;
import static dev.heddle.processor.lowering.Loops.plus;
import static dev.heddle.processor.lowering.Loops.shiftedDown;
import static dev.heddle.processor.lowering.Loops.times;

import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Gathering;
import dev.heddle.runtime.format.Argument;
import java.util.function.Consumer;

/** Loops along the index of a sweep, in its direction. Offsets count up from the lower corner either way. */
public record SweptAxis(Builder code, Parameters parameters, Gathering.Sweep sweep) {
    /** The slow path of a sweep with one index. */
    public static final String ONE_LINE =
            "A sweep with one index has one line, which one thread takes an element at a time. A @Scan is parallel, if the step can be written as an associative operator.";

    /**
     * Some neighbouring offsets, of which the first is at a multiple of their number and may lie before the box.
     *
     * @param from with {@code to}, those of them that are in the box, counted from {@code start}
     */
    public record Stretch(Expr start, Expr from, Expr to) {}

    public void each(Expr from, Expr to, Consumer<Expr> body) {
        String name = parameters.indexName(sweep.along());
        forRange(
                code,
                name,
                from,
                to,
                ONE,
                turn -> body.accept(sweep.reverse() ? code.let(name, plus(minus(plus(to, -1), turn), from)) : turn));
    }

    /** Covers the box with stretches whose length is a power of two. Its extent must leave room for one more. */
    public void eachStretch(int length, Consumer<Stretch> body) {
        Expr extent = parameters.get(Argument.Kind.EXTENT, sweep.along());
        Expr skipped =
                code.let("skipped", and(parameters.get(Argument.Kind.LOWER, sweep.along()), Const.of(length - 1)));
        Expr count =
                code.let("stretches", shiftedDown(plus(plus(extent, skipped), length - 1), Const.of(log2(length))));
        each(ZERO, count, number -> {
            Expr start = code.let("start", minus(times(number, length), skipped));
            body.accept(new Stretch(
                    start,
                    code.let("from", max(negate(start), ZERO)),
                    code.let("to", min(minus(extent, start), Const.of(length)))));
        });
    }

    /** The last index that is not swept, along which neighbouring lines lie; -1 if there is only one line. */
    public static int across(Gathering.Sweep sweep, int rank) {
        return sweep.along() == rank - 1 ? rank - 2 : rank - 1;
    }
}
