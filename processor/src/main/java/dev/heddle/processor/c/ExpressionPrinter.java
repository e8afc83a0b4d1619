package dev.heddle.processor.c;

import dev.heddle.processor.c.Text.Binding;
import dev.heddle.processor.ir.BinaryOp;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Exprs;
import dev.heddle.processor.ir.Tap;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.UnaryOp;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.ir.loop.LoopExpr;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Prints the expressions of one function. Java's integers wrap, so their arithmetic is done unsigned. */
final class ExpressionPrinter implements Expr.Visitor<Text>, LoopExpr.Visitor<Text> {
    private final SourceFile file;
    private final Definitions definitions;
    private final Names names;
    private final boolean hasLanes;

    ExpressionPrinter(SourceFile file, Names names) {
        this.file = file;
        this.definitions = file.definitions();
        this.names = names;
        this.hasLanes = file.dialect().hasLanes();
    }

    String print(Expr expression) {
        return text(expression).text();
    }

    List<String> print(List<? extends Expr> expressions) {
        List<String> texts = new ArrayList<>(expressions.size());
        for (Expr expression : expressions) {
            texts.add(print(expression));
        }
        return texts;
    }

    /** The expression as a value of so many lanes. */
    String print(Expr expression, int lanes) {
        return text(expression, lanes).text();
    }

    /** The expression in a form that can follow a cast or stand beside any binary operator. */
    String operand(Expr expression) {
        return text(expression).atLeast(Binding.PREFIX);
    }

    CType type(Expr expression) {
        return new CType(expression.type(), lanes(expression), definitions);
    }

    @Override
    public Text visit(Const constant) {
        if (!Literals.isPlain(constant)) {
            return Text.atom(file.dialect().reinterpret(constant.type(), print(Literals.bits(constant))));
        }
        String literal = Literals.of(
                constant, constant.type() == Type.LONG ? file.dialect().longSuffix() : "");
        return new Text(literal, literal.startsWith("-") ? Binding.PREFIX : Binding.ATOM);
    }

    @Override
    public Text visit(Var variable) {
        return Text.atom(names.of(variable, variable.name()));
    }

    @Override
    public Text visit(Tap tap) {
        throw new IllegalArgumentException(tap + " was not lowered");
    }

    @Override
    public Text visit(Expr.Length length) {
        throw new IllegalArgumentException(length + " was not lowered");
    }

    @Override
    public Text visit(Expr.Unary unary) {
        CType type = type(unary);
        if (unary.op() == UnaryOp.NEGATE && !unary.type().isFloating()) {
            return Text.atom("0")
                    .infix(BinaryOp.SUBTRACT, unsigned(unary.operand(), type.lanes()))
                    .cast(type.name());
        }
        String symbol =
                unary.op() == UnaryOp.NEGATE ? "-" : unary.type() == Type.BOOLEAN && !type.isVector() ? "!" : "~";
        return new Text(symbol + text(unary.operand()).atLeast(Binding.ATOM), Binding.PREFIX);
    }

    @Override
    public Text visit(Expr.Binary binary) {
        CType type = type(binary).of(binary.left().type());
        BinaryOp op = binary.op();
        if (type.type() == Type.BOOLEAN) {
            return type.isVector() ? masks(binary) : logical(binary);
        } else if (type.type().isFloating()) {
            if (op == BinaryOp.REMAINDER) {
                return Text.atom(file.operations().math("fmod", type, operands(binary)));
            }
            Optional<String> unfused =
                    file.fastMath() ? Optional.empty() : file.dialect().unfused(op, type.type());
            if (unfused.isPresent()) {
                return Text.atom(unfused.get() + "(" + String.join(", ", operands(binary)) + ")");
            }
        } else if (isUnsignedInC(binary)) {
            return unsigned(binary, type.lanes()).cast(type.name());
        } else if (op == BinaryOp.SHIFT_RIGHT) {
            return text(binary.left(), type.lanes()).infix(op, count(binary));
        } else if ((op == BinaryOp.DIVIDE || op == BinaryOp.REMAINDER)
                && !(binary.right() instanceof Const divisor && divisor.bits() != -1)) {
            return Text.atom(file.operations().divide(op, type, operands(binary)));
        }
        return asInC(binary, op);
    }

    @Override
    public Text visit(Expr.Select select) {
        CType type = type(select);
        String condition = text(select.condition()).atLeast(Binding.COMPARISON);
        return new Text(
                (lanes(select.condition()) > 1 ? type.condition(condition) : condition)
                        + " ? " + text(select.ifTrue(), type.lanes()).atLeast(Binding.COMPARISON)
                        + " : " + text(select.ifFalse(), type.lanes()).atLeast(Binding.COMPARISON),
                Binding.LOOSE);
    }

    @Override
    public Text visit(Expr.Cast cast) {
        CType target = type(cast);
        Expr operand = cast.operand();
        if (target.isVector() && operand.type() == Type.LONG && cast.type() == Type.DOUBLE) {
            return Text.atom(file.operations().toDoubles(type(operand), print(operand)));
        } else if (!operand.type().isFloating() || cast.type().isFloating()) {
            return new Text(target.convert(operand(operand)), Binding.PREFIX);
        }
        String whole = file.operations().truncate(target.of(cast.type().promoted()), type(operand), print(operand));
        return cast.type().isIntOrLong() ? Text.atom(whole) : new Text(target.convert(whole), Binding.PREFIX);
    }

    @Override
    public Text visit(Expr.Call call) {
        CType type = type(call).of(call.operands().get(0).type());
        return new Text(file.operations().call(call.function(), type, operands(call)), Binding.PREFIX);
    }

    @Override
    public Text visit(Expr.Extension extension) {
        return ((LoopExpr) extension).accept((LoopExpr.Visitor<Text>) this);
    }

    @Override
    public Text visit(LoopExpr.Place place) {
        return new Text(file.dialect().place(place), Binding.PREFIX);
    }

    @Override
    public Text visit(LoopExpr.Uniform uniform) {
        return Text.atom(names.of(uniform, uniform.name()));
    }

    @Override
    public Text visit(LoopExpr.Bounded bounded) {
        return asInC(bounded, bounded.op());
    }

    @Override
    public Text visit(LoopExpr.Pack pack) {
        return new Text(
                "(" + type(pack).name() + "){" + String.join(", ", print(pack.operands())) + "}", Binding.PREFIX);
    }

    @Override
    public Text visit(LoopExpr.Permute permute) {
        int lanes = permute.sourceLanes();
        if (permute.lanes() == 1) {
            int pick = permute.picks().get(0);
            return Text.atom(
                    text(permute.operands().get(pick / lanes), lanes).atLeast(Binding.ATOM) + "[" + pick % lanes + "]");
        }
        String picks = permute.picks().stream().map(String::valueOf).collect(Collectors.joining(", "));
        return Text.atom("__builtin_shufflevector(" + print(permute.first(), lanes) + ", "
                + print(permute.second(), lanes) + ", " + picks + ")");
    }

    @Override
    public Text visit(LoopExpr.Any any) {
        return new Text("__builtin_reduce_or(" + print(any.operand()) + ") != 0", Binding.COMPARISON);
    }

    @Override
    public Text visit(LoopExpr.Displaced displaced) {
        return asInC(displaced, BinaryOp.ADD);
    }

    @Override
    public Text visit(LoopExpr.Fresh fresh) {
        return Text.atom(file.dialect().fresh(fresh.type(), definitions) + "(" + print(fresh.operand()) + ")");
    }

    @Override
    public Text visit(LoopExpr.Widened widened) {
        return unsigned(widened.operand(), 1).cast(Types.name(Type.LONG));
    }

    @Override
    public Text visit(LoopExpr.Unsigned operation) {
        CType type = type(operation);
        if (type.isVector() && !operation.op().isComparison()) {
            return Text.atom(file.operations().divideUnsigned(operation.op(), type, operands(operation)));
        }
        Text result = unsigned(operation.left(), type.lanes())
                .infix(operation.op(), unsigned(operation.right(), type.lanes()));
        if (!operation.op().isComparison()) {
            return result.cast("int");
        }
        return type.isVector() ? Text.atom(type.convert(result.text())) : result;
    }

    private int lanes(Expr expression) {
        return hasLanes ? expression.lanes() : 1;
    }

    private Text text(Expr expression) {
        return expression.accept(this);
    }

    private Text text(Expr expression, int lanes) {
        return lanes == 1 || expression.lanes() == lanes
                ? text(expression)
                : new Text(
                        new CType(expression.type(), lanes, definitions).spread(operand(expression)), Binding.PREFIX);
    }

    private List<String> operands(Expr operation) {
        int lanes = lanes(operation);
        List<String> texts = new ArrayList<>();
        for (Expr operand : operation.operands()) {
            texts.add(print(operand, lanes));
        }
        return texts;
    }

    /** An operator that means in C what it does here. Vectors compare to a mask as wide as they are. */
    private Text asInC(Expr operation, BinaryOp op) {
        int lanes = lanes(operation);
        List<Expr> operands = operation.operands();
        Text result = text(operands.get(0), lanes).infix(op, text(operands.get(1), lanes));
        return op.isComparison() && lanes > 1 ? Text.atom(type(operation).convert(result.text())) : result;
    }

    private Text masks(Expr.Binary binary) {
        boolean equal = binary.op() == BinaryOp.EQUAL;
        Text result = asInC(binary, binary.op().isComparison() ? BinaryOp.XOR : binary.op());
        return equal ? new Text("~" + result.atLeast(Binding.ATOM), Binding.PREFIX) : result;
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
    private Text unsigned(Expr expression, int lanes) {
        if (expression instanceof Expr.Binary binary && isUnsignedInC(binary) && lanes(binary) == lanes) {
            BinaryOp op = binary.op() == BinaryOp.SHIFT_RIGHT_UNSIGNED ? BinaryOp.SHIFT_RIGHT : binary.op();
            return unsigned(binary.left(), lanes)
                    .infix(op, op.isShift() ? count(binary) : unsigned(binary.right(), lanes));
        } else if (expression instanceof Const constant
                && constant.type() == Type.INT
                && constant.bits() >= 0
                && lanes == 1) {
            return Text.atom(constant.bits() + "u");
        }
        return text(expression, lanes).cast(new CType(expression.type(), lanes, definitions).unsigned());
    }

    /** A vector's counts are as wide as its lanes. */
    private Text count(Expr.Binary shift) {
        Expr count = Exprs.and(shift.right(), Const.of(8 * shift.type().bytes() - 1));
        return lanes(shift) == 1 ? text(count) : text(Exprs.cast(shift.type(), count), lanes(shift));
    }
}
