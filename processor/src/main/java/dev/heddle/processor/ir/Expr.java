package dev.heddle.processor.ir;

import java.util.List;

/**
 * A value computed without effect or failure. Nodes check their operands' types when built. Trees stay shallow, since
 * every stage recurses over them: long computations are chains of {@link Stmt.Let}.
 */
public sealed interface Expr
        permits Const,
                Var,
                Tap,
                Expr.Unary,
                Expr.Binary,
                Expr.Select,
                Expr.Cast,
                Expr.Call,
                Expr.Length,
                Expr.Extension {
    /** Names every node, so that whatever implements it cannot miss a new one. */
    interface Visitor<R> {
        R visit(Const constant);

        R visit(Var variable);

        R visit(Tap tap);

        R visit(Unary unary);

        R visit(Binary binary);

        R visit(Select select);

        R visit(Cast cast);

        R visit(Call call);

        R visit(Length length);

        R visit(Extension extension);
    }

    <R> R accept(Visitor<R> visitor);

    Type type();

    /** How many values it is at once. More than one exist only in the loop IR, where a scalar operand serves every lane. */
    default int lanes() {
        int lanes = 1;
        List<Expr> operands = operands();
        for (int i = 0; i < operands.size(); i++) {
            lanes = Math.max(lanes, operands.get(i).lanes());
        }
        return lanes;
    }

    default List<Expr> operands() {
        return List.of();
    }

    /** The same operation on other operands. */
    default Expr withOperands(List<Expr> operands) {
        return this;
    }

    private static void require(boolean wellTyped, Object operation, List<Expr> operands) {
        if (!wellTyped) {
            throw new IllegalArgumentException(operation + " cannot take "
                    + operands.stream().map(Expr::type).toList());
        }
    }

    private static boolean haveOneType(List<Expr> operands) {
        for (Expr operand : operands) {
            if (operand.type() != operands.get(0).type()) {
                return false;
            }
        }
        return true;
    }

    /** A node of the loop IR, which is sealed in its own package. */
    non-sealed interface Extension extends Expr {
        @Override
        default <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    record Unary(UnaryOp op, Expr operand) implements Expr {
        public Unary {
            require(op.accepts(operand.type()), op, List.of(operand));
        }

        @Override
        public Type type() {
            return operand.type();
        }

        @Override
        public List<Expr> operands() {
            return List.of(operand);
        }

        @Override
        public Expr withOperands(List<Expr> operands) {
            return new Unary(op, operands.get(0));
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    record Binary(BinaryOp op, Expr left, Expr right) implements Expr {
        public Binary {
            require(op.accepts(left.type(), right.type()), op, List.of(left, right));
        }

        @Override
        public Type type() {
            return op.isComparison() ? Type.BOOLEAN : left.type();
        }

        @Override
        public int lanes() {
            return Math.max(left.lanes(), right.lanes());
        }

        @Override
        public List<Expr> operands() {
            return List.of(left, right);
        }

        @Override
        public Expr withOperands(List<Expr> operands) {
            return new Binary(op, operands.get(0), operands.get(1));
        }

        /** The same operator with its operands exchanged. */
        public Binary swapped() {
            return new Binary(op, /* left= */ right, /* right= */ left);
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** One of two values of any one type. A target may compute both. */
    record Select(Expr condition, Expr ifTrue, Expr ifFalse) implements Expr {
        public Select {
            require(
                    condition.type() == Type.BOOLEAN && ifTrue.type() == ifFalse.type(),
                    "select",
                    List.of(condition, ifTrue, ifFalse));
        }

        @Override
        public Type type() {
            return ifTrue.type();
        }

        @Override
        public List<Expr> operands() {
            return List.of(condition, ifTrue, ifFalse);
        }

        @Override
        public Expr withOperands(List<Expr> operands) {
            return new Select(operands.get(0), operands.get(1), operands.get(2));
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** Java's cast between numeric types: floats saturate to {@code int} or {@code long}, and NaN gives 0. */
    record Cast(Type type, Expr operand) implements Expr {
        public Cast {
            require(type != Type.BOOLEAN && operand.type() != Type.BOOLEAN, type, List.of(operand));
        }

        @Override
        public List<Expr> operands() {
            return List.of(operand);
        }

        @Override
        public Expr withOperands(List<Expr> operands) {
            return new Cast(type, operands.get(0));
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    record Call(Intrinsic function, List<Expr> operands) implements Expr {
        public Call {
            operands = List.copyOf(operands);
            require(
                    operands.size() == function.arity()
                            && function.accepts(operands.get(0).type())
                            && haveOneType(operands),
                    function,
                    operands);
        }

        @Override
        public Type type() {
            return function.resultType(operands.get(0).type());
        }

        @Override
        public Expr withOperands(List<Expr> operands) {
            return new Call(function, operands);
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** The extent of an array parameter along one axis. */
    record Length(Array.Parameter array, int axis) implements Expr {
        @Override
        public Type type() {
            return Type.INT;
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }
}
