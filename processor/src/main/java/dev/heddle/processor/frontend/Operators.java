package dev.heddle.processor.frontend;

import com.sun.source.tree.Tree;
import dev.heddle.processor.ir.BinaryOp;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Exprs;
import dev.heddle.processor.ir.Failure;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.signature.ValueType;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Java's conversions and operators, on operands that are already lowered. */
final class Operators {
    private static final Map<String, BinaryOp> BINARY = Map.ofEntries(
            Map.entry("PLUS", BinaryOp.ADD),
            Map.entry("MINUS", BinaryOp.SUBTRACT),
            Map.entry("MULTIPLY", BinaryOp.MULTIPLY),
            Map.entry("DIVIDE", BinaryOp.DIVIDE),
            Map.entry("REMAINDER", BinaryOp.REMAINDER),
            Map.entry("AND", BinaryOp.AND),
            Map.entry("OR", BinaryOp.OR),
            Map.entry("XOR", BinaryOp.XOR),
            Map.entry("LEFT_SHIFT", BinaryOp.SHIFT_LEFT),
            Map.entry("RIGHT_SHIFT", BinaryOp.SHIFT_RIGHT),
            Map.entry("UNSIGNED_RIGHT_SHIFT", BinaryOp.SHIFT_RIGHT_UNSIGNED),
            Map.entry("EQUAL_TO", BinaryOp.EQUAL),
            Map.entry("NOT_EQUAL_TO", BinaryOp.NOT_EQUAL),
            Map.entry("LESS_THAN", BinaryOp.LESS),
            Map.entry("LESS_THAN_EQUAL", BinaryOp.LESS_OR_EQUAL),
            Map.entry("GREATER_THAN", BinaryOp.GREATER),
            Map.entry("GREATER_THAN_EQUAL", BinaryOp.GREATER_OR_EQUAL));

    private Operators() {}

    /** The operator of a binary expression or of a compound assignment. */
    static BinaryOp of(Tree.Kind kind) {
        return Objects.requireNonNull(BINARY.get(kind.name().replace("_ASSIGNMENT", "")));
    }

    static Expr scalar(Value value) {
        if (value instanceof Value.Plain plain && plain.type() instanceof ValueType.Primitive) {
            return plain.leaves().get(0);
        }
        throw Refusal.silent();
    }

    static Value.Plain convert(Value value, ValueType type) {
        if (type instanceof ValueType.Primitive primitive) {
            return Value.of(cast(primitive.type(), scalar(value)));
        } else if (value instanceof Value.Plain plain && plain.type().equals(type)) {
            return plain;
        }
        throw Refusal.silent();
    }

    /** As on the JVM, the narrow types convert by way of {@code int}. */
    static Expr cast(Type type, Expr value) {
        if (value.type() == type) {
            return value;
        }
        boolean narrow = type.promoted() != type || value.type().promoted() != value.type();
        return Exprs.cast(type, narrow ? Exprs.cast(Type.INT, value) : value);
    }

    static Expr promote(Expr value) {
        return cast(value.type().promoted(), value);
    }

    /** Applies an operator after Java's numeric promotions. */
    static Expr binary(Emitter out, BinaryOp op, Expr left, Expr right, Supplier<Failure> divisionByZero) {
        if (op.isShift()) {
            return out.shallow(Exprs.binary(op, promote(left), cast(Type.INT, right)));
        }
        Type type = Collections.max(List.of(left.type().promoted(), right.type().promoted()));
        Expr first = cast(type, left);
        Expr second = cast(type, right);
        boolean divides = (op == BinaryOp.DIVIDE || op == BinaryOp.REMAINDER) && type.isIntOrLong();
        if (divides && !(second instanceof Const divisor && divisor.bits() != 0)) {
            Var result = Var.value("", type);
            out.add(new Stmt.Divide(result, op, first, second, divisionByZero.get()));
            return result;
        }
        return out.shallow(Exprs.binary(op, first, second));
    }

    /** A literal, or the value of one of Java's constant variables. */
    static Optional<Const> constant(@Nullable Object value) {
        if (value instanceof Boolean flag) {
            return Optional.of(Const.of(flag));
        } else if (value instanceof Character character) {
            return Optional.of(new Const(Type.CHAR, character));
        } else if (value instanceof Float number) {
            return Optional.of(Const.of(number.floatValue()));
        } else if (value instanceof Double number) {
            return Optional.of(Const.of(number.doubleValue()));
        } else if (value instanceof Number number) {
            Type type = value instanceof Long
                    ? Type.LONG
                    : value instanceof Integer ? Type.INT : value instanceof Short ? Type.SHORT : Type.BYTE;
            return Optional.of(new Const(type, number.longValue()));
        }
        return Optional.empty();
    }
}
