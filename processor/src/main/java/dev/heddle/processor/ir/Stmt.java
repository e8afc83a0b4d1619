package dev.heddle.processor.ir;

import dev.heddle.runtime.format.Place;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A step of a body. A failure ends the element at once. */
public sealed interface Stmt
        permits Stmt.Let,
                Stmt.Assign,
                Stmt.Read,
                Stmt.Declare,
                Stmt.Write,
                Stmt.Divide,
                Stmt.Check,
                Stmt.CheckTap,
                Stmt.If,
                Stmt.Block,
                Stmt.Loop,
                Stmt.Break,
                Stmt.Line,
                Stmt.Extension {
    /** Names every node, so that whatever implements it cannot miss a new one. */
    interface Visitor {
        void visit(Let let);

        void visit(Assign assign);

        void visit(Read read);

        void visit(Declare declare);

        void visit(Write write);

        void visit(Divide divide);

        void visit(Check check);

        void visit(CheckTap checkTap);

        void visit(If branch);

        void visit(Block block);

        void visit(Loop loop);

        void visit(Break leave);

        void visit(Line line);

        void visit(Extension extension);
    }

    void accept(Visitor visitor);

    /** The expressions that this statement itself computes, leaving out those of nested statements. */
    default List<Expr> operands() {
        return List.of();
    }

    /** The variables that this statement declares for those after it. */
    default List<Var> declared() {
        return List.of();
    }

    /** The lists of statements nested in this one. */
    default List<List<Stmt>> nested() {
        return List.of();
    }

    /** How this statement itself can fail, if it can. */
    default @Nullable Failure failure() {
        return null;
    }

    /** The same statement with other parts, given as {@link #declared}, {@link #operands} and {@link #nested} do. */
    default Stmt rebuilt(List<Var> declared, List<Expr> operands, List<List<Stmt>> nested) {
        return this;
    }

    default Stmt withOperands(List<Expr> operands) {
        return rebuilt(declared(), operands, nested());
    }

    default Stmt withNested(List<List<Stmt>> nested) {
        return rebuilt(declared(), operands(), nested);
    }

    /** A statement of the loop IR, which is sealed in its own package. */
    non-sealed interface Extension extends Stmt {
        @Override
        default void accept(Visitor visitor) {
            visitor.visit(this);
        }
    }

    /** Declares a variable. */
    record Let(Var target, Expr value) implements Stmt {
        @Override
        public List<Expr> operands() {
            return List.of(value);
        }

        @Override
        public List<Var> declared() {
            return List.of(target);
        }

        @Override
        public Stmt rebuilt(List<Var> declared, List<Expr> operands, List<List<Stmt>> nested) {
            return new Let(declared.get(0), operands.get(0));
        }

        @Override
        public void accept(Visitor visitor) {
            visitor.visit(this);
        }
    }

    /** Changes a mutable variable. */
    record Assign(Var target, Expr value) implements Stmt {
        @Override
        public List<Expr> operands() {
            return List.of(value);
        }

        @Override
        public Stmt rebuilt(List<Var> declared, List<Expr> operands, List<List<Stmt>> nested) {
            return new Assign(target, operands.get(0));
        }

        @Override
        public void accept(Visitor visitor) {
            visitor.visit(this);
        }
    }

    /**
     * Declares {@code target} as a cell of an array, after the boundary rules if it is a parameter.
     *
     * @param failure null where the read cannot fail at this place
     */
    record Read(
            Var target,
            Array array,
            List<Expr> subscripts,
            @Nullable Failure failure) implements Stmt {
        @Override
        public List<Expr> operands() {
            return subscripts;
        }

        @Override
        public List<Var> declared() {
            return List.of(target);
        }

        @Override
        public Stmt rebuilt(List<Var> declared, List<Expr> operands, List<List<Stmt>> nested) {
            return new Read(declared.get(0), array, operands, failure);
        }

        @Override
        public void accept(Visitor visitor) {
            visitor.visit(this);
        }
    }

    /** Declares a local array, filled with zeros. */
    record Declare(Array.Local array) implements Stmt {

        @Override
        public void accept(Visitor visitor) {
            visitor.visit(this);
        }
    }

    /**
     * Changes a cell of a local array.
     *
     * @param failure null where the subscripts are known to be in range
     */
    record Write(
            Array.Local array,
            List<Expr> subscripts,
            Expr value,
            @Nullable Failure failure) implements Stmt {
        @Override
        public List<Expr> operands() {
            return Stream.concat(subscripts.stream(), Stream.of(value)).toList();
        }

        @Override
        public Stmt rebuilt(List<Var> declared, List<Expr> operands, List<List<Stmt>> nested) {
            int rank = subscripts.size();
            return new Write(array, operands.subList(0, rank), operands.get(rank), failure);
        }

        @Override
        public void accept(Visitor visitor) {
            visitor.visit(this);
        }
    }

    /** Declares {@code target} as an integer quotient or remainder, and fails if the divisor is zero. */
    record Divide(Var target, BinaryOp op, Expr dividend, Expr divisor, Failure failure) implements Stmt {
        @Override
        public List<Expr> operands() {
            return List.of(dividend, divisor);
        }

        @Override
        public List<Var> declared() {
            return List.of(target);
        }

        @Override
        public Stmt rebuilt(List<Var> declared, List<Expr> operands, List<List<Stmt>> nested) {
            return new Divide(declared.get(0), op, operands.get(0), operands.get(1), failure);
        }

        @Override
        public void accept(Visitor visitor) {
            visitor.visit(this);
        }
    }

    /**
     * Fails unless the condition holds.
     *
     * @param bound for the message, the axis, the subscript and the length that the condition is about; or nothing
     */
    record Check(Expr condition, List<Expr> bound, Failure failure) implements Stmt {
        public Check(Expr condition, Failure failure) {
            this(condition, List.of(), failure);
        }

        @Override
        public List<Expr> operands() {
            return Stream.concat(Stream.of(condition), bound.stream()).toList();
        }

        @Override
        public Stmt rebuilt(List<Var> declared, List<Expr> operands, List<List<Stmt>> nested) {
            return new Check(operands.get(0), List.copyOf(operands.subList(1, operands.size())), failure);
        }

        @Override
        public void accept(Visitor visitor) {
            visitor.visit(this);
        }
    }

    /** Fails where a {@link Read} of the tap's cell would. The tap is no operand, since its value is not needed. */
    record CheckTap(Tap tap, Failure failure) implements Stmt {

        @Override
        public void accept(Visitor visitor) {
            visitor.visit(this);
        }
    }

    record If(Expr condition, List<Stmt> ifTrue, List<Stmt> ifFalse) implements Stmt {
        @Override
        public List<Expr> operands() {
            return List.of(condition);
        }

        @Override
        public List<List<Stmt>> nested() {
            return List.of(ifTrue, ifFalse);
        }

        @Override
        public Stmt rebuilt(List<Var> declared, List<Expr> operands, List<List<Stmt>> nested) {
            return new If(operands.get(0), nested.get(0), nested.get(1));
        }

        @Override
        public void accept(Visitor visitor) {
            visitor.visit(this);
        }
    }

    /** Runs its body once, unless left early. {@code return} and {@code continue} leave one of these. */
    record Block(Label label, List<Stmt> body) implements Stmt {
        @Override
        public List<List<Stmt>> nested() {
            return List.of(body);
        }

        @Override
        public Stmt rebuilt(List<Var> declared, List<Expr> operands, List<List<Stmt>> nested) {
            return new Block(label, nested.get(0));
        }

        @Override
        public void accept(Visitor visitor) {
            visitor.visit(this);
        }
    }

    /** Repeats its body until left. */
    record Loop(Label label, List<Stmt> body) implements Stmt {
        @Override
        public List<List<Stmt>> nested() {
            return List.of(body);
        }

        @Override
        public Stmt rebuilt(List<Var> declared, List<Expr> operands, List<List<Stmt>> nested) {
            return new Loop(label, nested.get(0));
        }

        @Override
        public void accept(Visitor visitor) {
            visitor.visit(this);
        }
    }

    /** Continues after the enclosing block or loop with this label. */
    record Break(Label label) implements Stmt {

        @Override
        public void accept(Visitor visitor) {
            visitor.visit(this);
        }
    }

    /** Says which Java line the statements after it come from, for readers and for native compilers' messages. */
    record Line(String file, int line) implements Stmt {
        public Place place() {
            return new Place(file, line);
        }

        @Override
        public void accept(Visitor visitor) {
            visitor.visit(this);
        }
    }
}
