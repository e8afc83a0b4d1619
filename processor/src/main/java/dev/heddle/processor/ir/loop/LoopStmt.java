package dev.heddle.processor.ir.loop;

import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.ir.Walk;
import java.util.ArrayList;
import java.util.List;

/** A statement that only a schedule has. It describes its parts through the methods of {@link Stmt}. */
public sealed interface LoopStmt extends Stmt.Extension {
    /** Names every node, so that whatever implements it cannot miss a new one. */
    interface Visitor {
        void visit(Load load);

        void visit(Store store);

        void visit(Atomic atomic);

        void visit(StreamOut streamOut);

        void visit(Prefetch prefetch);

        void visit(Address address);

        void visit(Pause pause);

        void visit(Barrier barrier);

        void visit(Fence fence);

        void visit(Shuffle shuffle);

        void visit(Call call);

        void visit(For count);
    }

    void accept(LoopStmt.Visitor visitor);

    private static List<Expr> joined(Expr first, List<Expr> others) {
        List<Expr> all = new ArrayList<>(1 + others.size());
        all.add(first);
        all.addAll(others);
        return all;
    }

    /** The lanes that exchange values. A warp of 64 is two such groups. */
    int SHUFFLE_WIDTH = 32;

    /**
     * Touches memory at the cell {@code index}. The values may be of another type than the memory's, and are aligned
     * to their size together, unless there is one with lanes.
     */
    sealed interface Access extends LoopStmt {
        Memory memory();

        Expr index();
    }

    /** Declares one value, or a vector of 2 or 4 neighbours with 4 or 8 bytes each. */
    record Load(List<Var> declared, Memory memory, Expr index) implements Access {
        @Override
        public List<Expr> operands() {
            return List.of(index);
        }

        @Override
        public Stmt rebuilt(List<Var> declared, List<Expr> operands, List<List<Stmt>> nested) {
            return new Load(declared, memory, operands.get(0));
        }

        @Override
        public void accept(LoopStmt.Visitor visitor) {
            visitor.visit(this);
        }
    }

    /** Writes what a {@link Load} reads. */
    record Store(Memory memory, Expr index, List<Expr> values) implements Access {
        @Override
        public List<Expr> operands() {
            return joined(index, values);
        }

        @Override
        public Stmt rebuilt(List<Var> declared, List<Expr> operands, List<List<Stmt>> nested) {
            return new Store(memory, operands.get(0), operands.subList(1, operands.size()));
        }

        @Override
        public void accept(LoopStmt.Visitor visitor) {
            visitor.visit(this);
        }
    }

    /**
     * One indivisible access to an {@code int} or {@code long}, which orders no other.
     *
     * @param declared takes the value that was there, if that is wanted
     */
    record Atomic(List<Var> declared, Operation operation, Memory memory, Expr index, List<Expr> values)
            implements Access {
        public enum Operation {
            LOAD,
            STORE,
            EXCHANGE,
            /** Takes the expected value, then the new one. */
            COMPARE_AND_SWAP,
            ADD,
            AND,
            OR,
            XOR,
            /** Of {@code int}s only. */
            MIN,
            /** Of {@code int}s only. */
            MAX
        }

        public Type type() {
            return values.isEmpty() ? declared.get(0).type() : values.get(0).type();
        }

        @Override
        public List<Expr> operands() {
            return joined(index, values);
        }

        @Override
        public Stmt rebuilt(List<Var> declared, List<Expr> operands, List<List<Stmt>> nested) {
            return new Atomic(declared, operation, memory, operands.get(0), operands.subList(1, operands.size()));
        }

        @Override
        public void accept(LoopStmt.Visitor visitor) {
            visitor.visit(this);
        }
    }

    /** Stores a vector that is aligned to its size past the caches. Other threads see it after a {@link Fence}. */
    record StreamOut(Memory memory, Expr index, Expr value) implements Access {
        @Override
        public List<Expr> operands() {
            return List.of(index, value);
        }

        @Override
        public Stmt rebuilt(List<Var> declared, List<Expr> operands, List<List<Stmt>> nested) {
            return new StreamOut(memory, operands.get(0), operands.get(1));
        }

        @Override
        public void accept(LoopStmt.Visitor visitor) {
            visitor.visit(this);
        }
    }

    /** Asks for a cell's cache line. The cell need not exist. */
    record Prefetch(Memory memory, Expr index) implements Access {
        @Override
        public List<Expr> operands() {
            return List.of(index);
        }

        @Override
        public Stmt rebuilt(List<Var> declared, List<Expr> operands, List<List<Stmt>> nested) {
            return new Prefetch(memory, operands.get(0));
        }

        @Override
        public void accept(LoopStmt.Visitor visitor) {
            visitor.visit(this);
        }
    }

    /** Declares the address of a cell, as a {@code long}. */
    record Address(Var target, Memory memory, Expr index) implements Access {
        @Override
        public List<Expr> operands() {
            return List.of(index);
        }

        @Override
        public List<Var> declared() {
            return List.of(target);
        }

        @Override
        public Stmt rebuilt(List<Var> declared, List<Expr> operands, List<List<Stmt>> nested) {
            return new Address(declared.get(0), memory, operands.get(0));
        }

        @Override
        public void accept(LoopStmt.Visitor visitor) {
            visitor.visit(this);
        }
    }

    /** Lets the JVM collect garbage, which may move all memory. */
    record Pause(Expr host) implements LoopStmt {
        /** Whether the statements, or the functions that they call, have one. */
        public static boolean isReachedBy(List<Stmt> statements) {
            return Walk.any(
                    statements,
                    statement -> statement instanceof Pause
                            || (statement instanceof Call call
                                    && call.function().pauses()));
        }

        @Override
        public List<Expr> operands() {
            return List.of(host);
        }

        @Override
        public Stmt rebuilt(List<Var> declared, List<Expr> operands, List<List<Stmt>> nested) {
            return new Pause(operands.get(0));
        }

        @Override
        public void accept(LoopStmt.Visitor visitor) {
            visitor.visit(this);
        }
    }

    /** Waits for every thread of the block, and makes their writes to shared memory visible. */
    record Barrier() implements LoopStmt {

        @Override
        public void accept(LoopStmt.Visitor visitor) {
            visitor.visit(this);
        }
    }

    /** Keeps this thread's accesses on their side of it, as seen by its block or else by the whole device. */
    record Fence(boolean blockOnly) implements LoopStmt {

        @Override
        public void accept(LoopStmt.Visitor visitor) {
            visitor.visit(this);
        }
    }

    /**
     * Declares the {@code int} values of the thread whose number differs from this one's by the bits of {@code mask},
     * which is below {@link #SHUFFLE_WIDTH}. Like a barrier, it must be reached by the whole block.
     */
    record Shuffle(List<Var> declared, Expr mask, List<Expr> values) implements LoopStmt {
        @Override
        public List<Expr> operands() {
            return joined(mask, values);
        }

        @Override
        public Stmt rebuilt(List<Var> declared, List<Expr> operands, List<List<Stmt>> nested) {
            return new Shuffle(declared, operands.get(0), operands.subList(1, operands.size()));
        }

        @Override
        public void accept(LoopStmt.Visitor visitor) {
            visitor.visit(this);
        }
    }

    /** Declares the results of a function. */
    record Call(List<Var> declared, LoopFunction function, List<Expr> operands) implements LoopStmt {
        @Override
        public Stmt rebuilt(List<Var> declared, List<Expr> operands, List<List<Stmt>> nested) {
            return new Call(declared, function, operands);
        }

        @Override
        public void accept(LoopStmt.Visitor visitor) {
            visitor.visit(this);
        }
    }

    /** Counts from {@code from} while below {@code to}. It is never unrolled, and its counter never overflows. */
    record For(Var counter, Expr from, Expr to, Expr step, List<Stmt> body) implements LoopStmt {
        @Override
        public List<Var> declared() {
            return List.of(counter);
        }

        @Override
        public List<Expr> operands() {
            return List.of(from, to, step);
        }

        @Override
        public List<List<Stmt>> nested() {
            return List.of(body);
        }

        @Override
        public Stmt rebuilt(List<Var> declared, List<Expr> operands, List<List<Stmt>> nested) {
            return new For(declared.get(0), operands.get(0), operands.get(1), operands.get(2), nested.get(0));
        }

        @Override
        public void accept(LoopStmt.Visitor visitor) {
            visitor.visit(this);
        }
    }
}
