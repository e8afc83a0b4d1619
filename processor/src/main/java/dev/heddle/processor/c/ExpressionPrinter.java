package dev.heddle.processor.c;

import dev.heddle.processor.ir.BinaryOp;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Exprs;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.UnaryOp;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.ir.loop.LoopExpr;
import java.util.List;
import java.util.Optional;

/** Prints the expressions of one function. Java's integers wrap, so their arithmetic is done unsigned. */
final class ExpressionPrinter {
    /** How tightly printed text binds. Operators looser than a sum always get parentheses when nested. */
    private enum Binding {
        LOOSE,
        COMPARISON,
        SUM,
        PRODUCT,
        PREFIX,
        ATOM
    }

    private record Text(String text, Binding binding) {
        String atLeast(Binding needed) {
            return binding.compareTo(needed) >= 0 ? text : "(" + text + ")";
        }
    }

    private final Dialect dialect;
    private final JavaOperations operations;
    private final Names names;
    private final boolean fastMath;

    ExpressionPrinter(Dialect dialect, Definitions definitions, Names names, boolean fastMath) {
        this.dialect = dialect;
        this.operations = new JavaOperations(dialect, definitions);
        this.names = names;
        this.fastMath = fastMath;
    }

    String print(Expr expression) {
        return text(expression).text();
    }

    List<String> print(List<? extends Expr> expressions) {
        return expressions.stream().map(this::print).toList();
    }

    /** The expression in a form that can follow a cast or stand beside any binary operator. */
    String operand(Expr expression) {
        return text(expression).atLeast(Binding.PREFIX);
    }

    private Text text(Expr expression) {
        if (expression instanceof Var variable) {
            return atom(names.of(variable, variable.name()));
        } else if (expression instanceof LoopExpr.Uniform uniform) {
            return atom(names.of(uniform, uniform.name()));
        } else if (expression instanceof Const constant) {
            return constant(constant);
        } else if (expression instanceof LoopExpr.Place place) {
            return new Text(dialect.place(place), Binding.PREFIX);
        } else if (expression instanceof LoopExpr.Bounded bounded) {
            return infix(text(bounded.left()), bounded.op(), text(bounded.right()));
        } else if (expression instanceof LoopExpr.Unsigned operation) {
            Text result = infix(unsigned(operation.left()), operation.op(), unsigned(operation.right()));
            return operation.op().isComparison() ? result : cast("int", result);
        } else if (expression instanceof LoopExpr.Widened widened) {
            return cast(Types.name(Type.LONG), unsigned(widened.operand()));
        } else if (expression instanceof Expr.Unary unary) {
            return unary(unary);
        } else if (expression instanceof Expr.Binary binary) {
            return binary(binary);
        } else if (expression instanceof Expr.Select select) {
            List<String> parts = select.operands().stream()
                    .map(part -> text(part).atLeast(Binding.COMPARISON))
                    .toList();
            return new Text(parts.get(0) + " ? " + parts.get(1) + " : " + parts.get(2), Binding.LOOSE);
        } else if (expression instanceof Expr.Cast cast) {
            return conversion(cast.type(), cast.operand());
        } else if (expression instanceof Expr.Call call) {
            return new Text(
                    operations.call(call.function(), call.operands().get(0).type(), print(call.operands())),
                    Binding.PREFIX);
        }
        throw new IllegalArgumentException(expression + " was not lowered for threads");
    }

    private Text constant(Const constant) {
        if (!Literals.isPlain(constant)) {
            return atom(dialect.reinterpret(constant.type(), print(Literals.bits(constant))));
        }
        String literal = Literals.of(constant, dialect.longSuffix());
        return new Text(literal, literal.startsWith("-") ? Binding.PREFIX : Binding.ATOM);
    }

    private Text unary(Expr.Unary unary) {
        Type type = unary.type();
        if (unary.op() == UnaryOp.NEGATE && !type.isFloating()) {
            return cast(Types.name(type), infix(atom("0"), BinaryOp.SUBTRACT, unsigned(unary.operand())));
        }
        String symbol = unary.op() == UnaryOp.NEGATE ? "-" : type == Type.BOOLEAN ? "!" : "~";
        return new Text(symbol + text(unary.operand()).atLeast(Binding.ATOM), Binding.PREFIX);
    }

    private Text binary(Expr.Binary binary) {
        Type type = binary.left().type();
        BinaryOp op = binary.op();
        if (type == Type.BOOLEAN) {
            return logical(binary);
        } else if (type.isFloating()) {
            if (op == BinaryOp.REMAINDER) {
                return atom(operations.math("fmod", type, print(binary.operands())));
            }
            Optional<String> unfused = fastMath ? Optional.empty() : dialect.unfused(op, type);
            if (unfused.isPresent()) {
                return atom(unfused.get() + "(" + String.join(", ", print(binary.operands())) + ")");
            }
        } else if (isUnsignedInC(binary)) {
            return cast(Types.name(type), unsigned(binary));
        } else if (op == BinaryOp.SHIFT_RIGHT) {
            return infix(text(binary.left()), op, count(binary));
        } else if ((op == BinaryOp.DIVIDE || op == BinaryOp.REMAINDER)
                && !(binary.right() instanceof Const divisor && divisor.bits() != -1)) {
            return atom(operations.divide(op, type, print(binary.operands())));
        }
        return infix(text(binary.left()), op, text(binary.right()));
    }

    private Text logical(Expr.Binary binary) {
        boolean joins = binary.op() == BinaryOp.AND || binary.op() == BinaryOp.OR;
        String symbol = joins ? binary.op().symbol().repeat(2) : binary.op() == BinaryOp.EQUAL ? "==" : "!=";
        Binding needed = joins ? Binding.COMPARISON : Binding.PREFIX;
        boolean continues = joins && binary.left() instanceof Expr.Binary left && left.op() == binary.op();
        return new Text(
                text(binary.left()).atLeast(continues ? Binding.LOOSE : needed) + " " + symbol + " "
                        + text(binary.right()).atLeast(needed),
                Binding.LOOSE);
    }

    private static boolean isUnsignedInC(Expr.Binary binary) {
        return switch (binary.op()) {
            case ADD, SUBTRACT, MULTIPLY, SHIFT_LEFT, SHIFT_RIGHT_UNSIGNED -> true;
            default -> false;
        };
    }

    /** An integer as an unsigned value. A chain of wrapping operations is cast only at its ends. */
    private Text unsigned(Expr expression) {
        if (expression instanceof Expr.Binary binary && isUnsignedInC(binary)) {
            BinaryOp op = binary.op() == BinaryOp.SHIFT_RIGHT_UNSIGNED ? BinaryOp.SHIFT_RIGHT : binary.op();
            return infix(unsigned(binary.left()), op, op.isShift() ? count(binary) : unsigned(binary.right()));
        } else if (expression instanceof Const constant && constant.type() == Type.INT && constant.bits() >= 0) {
            return atom(constant.bits() + "u");
        }
        return cast(Types.unsigned(expression.type()), text(expression));
    }

    private Text count(Expr.Binary shift) {
        return text(Exprs.and(shift.right(), Const.of(8 * shift.type().bytes() - 1)));
    }

    private Text conversion(Type target, Expr operand) {
        if (!operand.type().isFloating() || target.isFloating()) {
            return cast(Types.name(target), text(operand));
        }
        Text whole = atom(operations.truncate(target.promoted(), operand.type(), print(operand)));
        return target.isIntOrLong() ? whole : cast(Types.name(target), whole);
    }

    private static Text infix(Text left, BinaryOp op, Text right) {
        String symbol = " " + op.symbol() + " ";
        return switch (op) {
            case ADD, SUBTRACT ->
                new Text(left.atLeast(Binding.SUM) + symbol + right.atLeast(Binding.PRODUCT), Binding.SUM);
            case MULTIPLY, DIVIDE, REMAINDER ->
                new Text(left.atLeast(Binding.PRODUCT) + symbol + right.atLeast(Binding.PREFIX), Binding.PRODUCT);
            default ->
                op.isComparison()
                        ? new Text(left.atLeast(Binding.SUM) + symbol + right.atLeast(Binding.SUM), Binding.COMPARISON)
                        : new Text(
                                left.atLeast(Binding.PREFIX) + symbol + right.atLeast(Binding.PREFIX), Binding.LOOSE);
        };
    }

    private static Text cast(String type, Text value) {
        return new Text("(" + type + ")" + value.atLeast(Binding.PREFIX), Binding.PREFIX);
    }

    private static Text atom(String text) {
        return new Text(text, Binding.ATOM);
    }
}
