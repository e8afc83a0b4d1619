package dev.heddle.processor.gpu.reuse;

import dev.heddle.processor.gpu.tile.PatchBudget;
import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Operator;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.ir.Walk;
import dev.heddle.processor.ir.loop.LoopStmt;
import dev.heddle.processor.lowering.UnusedValues;
import dev.heddle.processor.lowering.Words;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What a tiled entry fixes at compile time. A block's threads form a line, or a square, along the tile's axes.
 *
 * @param axes how many the tile has
 * @param side a thread's elements along each, which lie {@link #lanes} apart so that a warp's stores are neighbours
 * @param depth the turns whose operands are in shared memory together
 * @param group the turns that are written out one after the other
 * @param instructions an estimate for one turn of one element
 */
record TiledShape(int axes, int side, int depth, int group, int instructions) {
    /** One warp for each scheduler of a multiprocessor, so that a few thousand elements spread over many. */
    private static final int LINE_LANES = 128;

    private static final int SQUARE_LANES = 16;
    private static final int MAX_SIDE = 4;
    private static final int GROUP = 4;
    private static final int MAX_OPERATIONS = 3000;
    private static final int MAX_UNROLLED_OPERATIONS = 800;

    /** For the values that live through a loop, and the operands on their way. */
    private static final int REGISTERS = 80;

    /** Each has its own addresses. */
    private static final int MAX_SLOTS = 8;

    /** What OpenCL promises, less the flags and the gaps that align the operands. */
    private static final int SHARED_WORDS = 8 * 1024 - 128;

    /**
     * The largest within the budgets.
     *
     * @param operator that folds the results of each turn, if any does
     */
    static Optional<TiledShape> of(Reuse reuse, Optional<Operator> operator) {
        int axes = reuse.axes().size();
        int combining = operator.map(found -> PatchBudget.cost(found.body())).orElse(0);
        int totals = operator.map(found -> Words.count(found.types())).orElse(0);
        int turn = combining
                + reuse.operands().values().stream()
                        .map(operands ->
                                new Body(operands.turn(), reuse.nest().body().results()))
                        .mapToInt(body -> PatchBudget.cost(UnusedValues.remove(body)))
                        .sum();
        for (int side = axes == 1 ? 1 : MAX_SIDE; side >= axes; side /= 2) {
            int elements = axes == 1 ? side : side * side;
            int group = (GROUP + 1) * elements * turn <= MAX_UNROLLED_OPERATIONS ? GROUP : 1;
            for (int depth = axes == 1 ? LINE_LANES : SQUARE_LANES; depth >= GROUP; depth /= 2) {
                TiledShape shape = new TiledShape(axes, side, depth, group, Math.max(1, turn));
                if (elements * (combining + cost(reuse.nest().body().statements())) <= MAX_OPERATIONS
                        && shape.holdsOperands(reuse, REGISTERS - shape.heldRegisters(reuse) - 2 * elements * totals)) {
                    return Optional.of(shape);
                }
            }
        }
        return Optional.empty();
    }

    /** The threads along each axis. */
    int lanes() {
        return axes == 1 ? LINE_LANES : SQUARE_LANES;
    }

    int threads() {
        return axes == 1 ? LINE_LANES : SQUARE_LANES * SQUARE_LANES;
    }

    /** Of one thread. */
    int elements() {
        return axes == 1 ? side : side * side;
    }

    /** The tile's elements along each axis. */
    int span() {
        return side * lanes();
    }

    /** The threads that need different values of an operand in one turn. */
    int lanes(int varying) {
        return varying == 0 ? 1 : lanes();
    }

    /** The values that each of them needs. */
    int steps(int varying) {
        return varying == 0 ? 1 : side;
    }

    /** The words from one turn's values to the next's. The padding spreads the turns over the banks. */
    int pitch(int varying) {
        return varying == 0 ? 1 : span() + side;
    }

    /** For how many pairs of a turn and a lane each thread fetches an operand in a round. */
    int slots(int varying) {
        return Math.max(1, depth * lanes(varying) / threads());
    }

    private int share(int varying) {
        return slots(varying) * steps(varying);
    }

    /** Takes the registers that are left for the operands on their way to shared memory. */
    private boolean holdsOperands(Reuse reuse, int spare) {
        int shared = 0;
        for (Operands operands : reuse.operands().values()) {
            int registers = 0;
            for (Var value : operands.kept()) {
                int words = Words.count(List.of(value.type()));
                registers += words * share(reuse.varying(value));
                shared += words * depth * pitch(reuse.varying(value));
            }
            int operations = operands.fetched().stream()
                    .mapToInt(statement -> cost(List.of(statement)) * share(reuse.varying(statement)))
                    .sum();
            if (registers > spare
                    || operations > MAX_UNROLLED_OPERATIONS
                    || operands.fetched().stream().anyMatch(statement -> slots(reuse.varying(statement)) > MAX_SLOTS)) {
                return false;
            }
        }
        return shared <= SHARED_WORDS;
    }

    /** Counts every variable that is used on the other side of a loop's start or end from where it is declared. */
    private int heldRegisters(Reuse reuse) {
        Set<Var> held = new HashSet<>();
        List<List<Stmt>> runs = new ArrayList<>(List.of(new ArrayList<>()));
        cutAtLoops(reuse.nest().body().statements(), runs);
        for (List<Stmt> run : runs) {
            Set<Var> own = new HashSet<>();
            Walk.statements(run, statement -> {
                own.addAll(statement.declared());
                LoopNest.variables(statement.operands()).stream()
                        .filter(variable -> !own.contains(variable))
                        .forEach(held::add);
            });
        }
        return held.stream()
                .filter(variable -> reuse.varying(variable) != 0)
                .mapToInt(variable -> Words.count(List.of(variable.type()))
                        * (Integer.bitCount(reuse.varying(variable)) == 1 ? side : side * side))
                .sum();
    }

    private static void cutAtLoops(List<Stmt> statements, List<List<Stmt>> runs) {
        for (Stmt statement : statements) {
            if (statement instanceof LoopStmt.For loop) {
                runs.add(new ArrayList<>());
                cutAtLoops(loop.body(), runs);
                runs.add(new ArrayList<>());
            } else {
                runs.get(runs.size() - 1).add(statement);
            }
        }
    }

    private static int cost(List<Stmt> statements) {
        return PatchBudget.cost(new Body(statements, List.of()));
    }
}
