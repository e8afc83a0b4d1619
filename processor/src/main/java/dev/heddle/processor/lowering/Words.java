package dev.heddle.processor.lowering;

import static dev.heddle.processor.ir.Exprs.and;
import static dev.heddle.processor.ir.Exprs.call;
import static dev.heddle.processor.ir.Exprs.cast;
import static dev.heddle.processor.ir.Exprs.notEqual;
import static dev.heddle.processor.ir.Exprs.or;
import static dev.heddle.processor.ir.Exprs.select;
import static dev.heddle.processor.ir.Exprs.shiftLeft;
import static dev.heddle.processor.ir.Exprs.shiftRight;
import static dev.heddle.processor.lowering.Loops.ONE;
import static dev.heddle.processor.lowering.Loops.ZERO;
import static dev.heddle.processor.lowering.Loops.wide;

import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Intrinsic;
import dev.heddle.processor.ir.Type;
import java.util.ArrayList;
import java.util.List;

/** Converts values to the forms in which memory, atomics and shuffles take them. */
public final class Words {
    private Words() {}

    /** The {@code int} or {@code long} that holds a value of this type. */
    public static Type type(Type type) {
        return type.bytes() == Long.BYTES ? Type.LONG : Type.INT;
    }

    /** The 32-bit registers that values of these types take. */
    public static int count(List<Type> types) {
        int count = 0;
        for (Type type : types) {
            count += type(type).bytes() / Integer.BYTES;
        }
        return count;
    }

    public static Expr toWord(Expr value) {
        return switch (value.type()) {
            case BOOLEAN -> select(value, ONE, ZERO);
            case FLOAT, DOUBLE -> call(Intrinsic.TO_BITS, value);
            default -> cast(type(value.type()), value);
        };
    }

    /** A narrow value is taken from the word's low bits. */
    public static Expr fromWord(Type type, Expr word) {
        return switch (type) {
            case BOOLEAN -> notEqual(and(word, ONE), ZERO);
            case FLOAT, DOUBLE -> call(Intrinsic.FROM_BITS, word);
            default -> cast(type, word);
        };
    }

    /** A narrow value's bits, with zeros above them. */
    public static Expr toField(Expr value) {
        return and(toWord(value), fieldMask(value.type()));
    }

    public static Const fieldMask(Type narrow) {
        return Const.of((1 << (Byte.SIZE * narrow.bytes())) - 1);
    }

    /** The value as a grid's cell holds it. */
    public static Expr toCell(Expr value) {
        return value.type() == Type.BOOLEAN ? cast(Type.BYTE, toWord(value)) : value;
    }

    public static Expr fromCell(Type type, Expr cell) {
        return type == Type.BOOLEAN ? fromWord(type, cast(Type.INT, cell)) : cell;
    }

    /** The values as {@link #count} {@code int}s. */
    public static List<Expr> split(List<? extends Expr> values) {
        List<Expr> halves = new ArrayList<>();
        for (Expr value : values) {
            Expr word = toWord(value);
            halves.add(cast(Type.INT, word));
            if (word.type() == Type.LONG) {
                halves.add(cast(Type.INT, shiftRight(word, Const.of(Integer.SIZE))));
            }
        }
        return halves;
    }

    /** Undoes {@link #split}. */
    public static List<Expr> join(List<Type> types, List<? extends Expr> halves) {
        List<Expr> values = new ArrayList<>();
        int next = 0;
        for (Type type : types) {
            Expr word = halves.get(next++);
            values.add(fromWord(type, type(type) == Type.LONG ? pair(word, halves.get(next++)) : word));
        }
        return values;
    }

    public static Expr pair(Expr low, Expr high) {
        return or(wide(low), shiftLeft(wide(high), Const.of(Integer.SIZE)));
    }
}
