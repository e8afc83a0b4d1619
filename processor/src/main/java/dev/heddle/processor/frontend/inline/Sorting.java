package dev.heddle.processor.frontend.inline;

import dev.heddle.processor.frontend.function.Operators;
import dev.heddle.processor.frontend.function.Site;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Exprs;
import dev.heddle.processor.ir.Intrinsic;
import dev.heddle.processor.ir.Label;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.Var;
import java.util.ArrayList;
import java.util.List;

/**
 * Sorts a local array of numbers by integer keys, which put -0 before 0 and NaN last. A short array goes through
 * Batcher's merge exchange (Knuth, TAOCP 5.2.2, algorithm M): it has no branch, so it stays in registers and runs in
 * vectors, and what leads to no cell that is read afterwards is dropped. A longer one takes Shell's sort.
 */
final class Sorting {
    /** The network for this many cells has 543 exchanges. */
    private static final int MAX_NETWORK = 64;

    private static final Const ONE = Const.of(1);

    private final Emitter out;
    private final Subscripts cells;
    private final Value.View array;
    private final Type type;
    private final Site site;

    Sorting(Lowering lowering, Value.View array, Site site) {
        this.array = array;
        this.site = site;
        out = lowering.out;
        cells = new Subscripts(lowering);
        type = array.first().type();
    }

    void sort(Expr from, Expr to) {
        int length = ((Const) array.length()).asInt();
        int first = from instanceof Const known ? Math.max(0, known.asInt()) : 0;
        int end = to instanceof Const known ? Math.min(length, known.asInt()) : length;
        if ((long) end - first > MAX_NETWORK) {
            shell(from, to);
        } else if (first < end) {
            network(first, end, from, to);
        }
    }

    /** Cells outside the range take part with the least or the greatest key, and keep their values. */
    private void network(int first, int end, Expr from, Expr to) {
        List<Expr> values = new ArrayList<>();
        List<Expr> keys = new ArrayList<>();
        for (int i = first; i < end; i++) {
            values.add(read(Const.of(i)));
            Expr key = key(values.get(i - first));
            Const least = Exprs.like(key, 1L << (Byte.SIZE * key.type().bytes() - 1));
            Expr unlessAbove = Exprs.select(Exprs.less(Const.of(i), to), key, Exprs.not(least));
            keys.add(out.share(Exprs.select(Exprs.less(Const.of(i), from), least, unlessAbove)));
        }
        mergeExchange(keys);
        for (int i = first; i < end; i++) {
            Expr inside = Exprs.and(Exprs.atLeast(Const.of(i), from), Exprs.less(Const.of(i), to));
            write(Const.of(i), Exprs.select(inside, value(keys.get(i - first)), values.get(i - first)));
        }
    }

    private void mergeExchange(List<Expr> keys) {
        int top = Integer.highestOneBit(keys.size() - 1);
        for (int bit = top; bit > 0; bit /= 2) {
            exchange(keys, bit, bit, 0);
            for (int span = top; span > bit; span /= 2) {
                exchange(keys, span - bit, bit, bit);
            }
        }
    }

    /** Orders each key whose position has {@code wanted} under {@code bit} with the one at this distance above. */
    private void exchange(List<Expr> keys, int distance, int bit, int wanted) {
        for (int i = 0; i + distance < keys.size(); i++) {
            if ((i & bit) == wanted) {
                Expr low = keys.get(i);
                Expr high = keys.get(i + distance);
                keys.set(i, out.share(Exprs.min(low, high)));
                keys.set(i + distance, out.share(Exprs.max(low, high)));
            }
        }
    }

    /** Each gap is 5/11 of the one before, and the last is 1. */
    private void shell(Expr from, Expr to) {
        Var gap = out.mutable("gap", Exprs.subtract(to, from));
        Label sorted = new Label("sort");
        out.loop(sorted, () -> {
            out.leaveUnless(Exprs.greater(gap, ONE), sorted);
            out.assign(gap, Exprs.max(ONE, Exprs.divide(Exprs.multiply(gap, Const.of(5)), Const.of(11))));
            Expr start = out.share(Exprs.add(from, gap));
            out.count("pass", start, to, position -> insert(position, gap, start));
        });
    }

    private void insert(Expr position, Expr gap, Expr start) {
        Expr moved = read(position);
        Expr key = key(moved);
        Var hole = out.mutable("hole", position);
        Label placed = new Label("insert");
        out.loop(placed, () -> {
            out.leaveUnless(Exprs.atLeast(hole, start), placed);
            Expr before = read(Exprs.subtract(hole, gap));
            out.leaveUnless(Exprs.less(key, key(before)), placed);
            write(hole, before);
            out.assign(hole, Exprs.subtract(hole, gap));
        });
        write(hole, moved);
    }

    /** Ordering the bits by sign and magnitude leaves negative NaNs at the bottom, so they are wrapped to the top. */
    private Expr key(Expr value) {
        if (!type.isFloating()) {
            return out.share(Operators.promote(value));
        }
        return out.share(Exprs.subtract(flipped(Exprs.call(Intrinsic.TO_BITS, value)), negativeNaNs()));
    }

    private Expr value(Expr key) {
        return type.isFloating()
                ? out.share(Exprs.call(Intrinsic.FROM_BITS, flipped(Exprs.add(key, negativeNaNs()))))
                : Operators.cast(type, key);
    }

    /** Inverts all but the sign of a negative number. It is its own inverse. */
    private Expr flipped(Expr number) {
        Expr bits = out.share(number);
        Expr sign = Exprs.shiftRight(bits, Const.of(Byte.SIZE * type.bytes() - 1));
        return Exprs.xor(bits, Exprs.shiftRightUnsigned(sign, ONE));
    }

    private Const negativeNaNs() {
        return type == Type.FLOAT ? Const.of((1 << 23) - 1) : Const.of((1L << 52) - 1);
    }

    private Expr read(Expr position) {
        return cells.read(array.at(position), site).scalar();
    }

    private void write(Expr position, Expr value) {
        cells.write(array.at(position), new Value.Scalar(value), site);
    }
}
