package dev.heddle.processor.cpu.spmd;

import static dev.heddle.processor.ir.Exprs.add;
import static dev.heddle.processor.ir.Exprs.and;
import static dev.heddle.processor.ir.Exprs.equal;
import static dev.heddle.processor.ir.Exprs.multiply;
import static dev.heddle.processor.ir.Exprs.notEqual;
import static dev.heddle.processor.ir.Exprs.select;
import static dev.heddle.processor.lowering.Loops.ZERO;
import static dev.heddle.processor.lowering.Loops.joined;
import static dev.heddle.processor.lowering.Loops.spread;
import static dev.heddle.processor.lowering.Loops.within;

import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Failure;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.ir.Walk;
import dev.heddle.processor.lowering.Words;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads tables, and reads and writes local arrays, for all lanes. A local array has a vector for each cell. It lies in
 * memory, unless it is small and its lanes take different cells: then it is quicker to select among variables.
 */
final class FixedArrays {
    private static final int MOST_SELECTED = 16;

    /** A table takes no registers, and is never written. */
    private static final int MOST_SELECTED_CONSTANTS = 24;

    private final Builder code;
    private final Gang gang;
    private final Values values;
    private final Var active;
    private final Set<Array> selected = new HashSet<>();

    /** For each row of the gang. */
    private final Map<Array, List<List<Var>>> variables = new HashMap<>();

    private final Map<Array, List<Array.Local>> memories = new HashMap<>();

    FixedArrays(Builder code, Gang gang, Values values, Var active, Body body) {
        this.code = code;
        this.gang = gang;
        this.values = values;
        this.active = active;
        Walk.all(Stmt.Read.class, body.statements()).forEach(read -> survey(read.array(), read.subscripts()));
        Walk.all(Stmt.Write.class, body.statements()).forEach(write -> survey(write.array(), write.subscripts()));
    }

    private void survey(Array array, List<Expr> subscripts) {
        if (array instanceof Array.Fixed small
                && small.size() <= mostSelected(small)
                && !subscripts.stream()
                        .allMatch(subscript -> values.shape(subscript).isUniform())) {
            selected.add(array);
        }
    }

    private static int mostSelected(Array array) {
        return array instanceof Array.Table ? MOST_SELECTED_CONSTANTS : MOST_SELECTED;
    }

    /** Why an access whose subscripts differ among the lanes takes no whole vectors, if it does not. */
    Optional<String> slowness(Array array) {
        return selected.contains(array)
                ? Optional.empty()
                : Optional.of(array.name()
                        + " is accessed a cell at a time, since neighbouring elements take different cells, and it has more than "
                        + mostSelected(array) + ".");
    }

    void declare(Array.Local array) {
        if (!selected.contains(array)) {
            memories(array).forEach(memory -> code.add(new Stmt.Declare(memory)));
            return;
        }
        Var cell = Var.mutable(array.name(), array.type()).withLanes(gang.lanes());
        Supplier<List<Var>> cells = () -> Stream.generate(() -> code.declare(cell.twin(), Const.zero(cell.type())))
                .limit(array.size())
                .toList();
        variables.put(array, Stream.generate(cells).limit(gang.rows()).toList());
    }

    Expr read(Stmt.Read read, int row) {
        Array.Fixed array = (Array.Fixed) read.array();
        Expr position = position(array, read.subscripts(), read.failure(), row);
        if (selected.contains(array)) {
            List<? extends Expr> cells = array instanceof Array.Table table ? table.values() : variables(array, row);
            return cells.isEmpty() ? Const.zero(array.type()) : choose(cells, position, 1);
        } else if (array instanceof Array.Local local && position.lanes() == 1) {
            return vectorAt(memories(local).get(row), position);
        }
        Expr safe = code.let("cell", select(active, position, ZERO));
        Expr cells = LaneOperations.pack(gang.lanes(), lane -> {
            Expr cell = LaneOperations.lane(safe, lane);
            return Words.toCell(
                    array instanceof Array.Local local
                            ? code.read("", memories(local).get(row), List.of(cell, Const.of(lane)), null)
                            : code.read("", array, flat(array, cell), null));
        });
        return Words.fromCell(array.type(), cells);
    }

    /** Each bit of the position, from this one up, halves the candidates. */
    private Expr choose(List<? extends Expr> cells, Expr position, int bit) {
        if (cells.size() == 1) {
            return cells.get(0);
        }
        Expr isSet = code.share("odd", notEqual(and(position, Const.of(bit)), ZERO));
        List<Expr> half = new ArrayList<>();
        for (int cell = 0; cell < cells.size(); cell += 2) {
            Expr even = cells.get(cell);
            half.add(cell + 1 == cells.size() ? even : code.share("", select(isSet, cells.get(cell + 1), even)));
        }
        return choose(half, position, 2 * bit);
    }

    /** Takes whether the inactive lanes have to keep their cells. */
    void write(Stmt.Write write, boolean masked) {
        Array.Local array = write.array();
        for (int row = 0; row < gang.rows(); row++) {
            Expr position = position(array, write.subscripts(), write.failure(), row);
            Expr value = spread(code, values.all(write.value(), row), gang.lanes());
            if (selected.contains(array)) {
                for (int cell = 0; cell < array.size(); cell++) {
                    Var target = variables(array, row).get(cell);
                    Expr taken = and(masked ? active : Const.TRUE, equal(position, Const.of(cell)));
                    code.assign(target, select(taken, value, target));
                }
                continue;
            }
            Array.Local memory = memories(array).get(row);
            if (position.lanes() == 1) {
                Expr merged = masked ? select(active, value, vectorAt(memory, position)) : value;
                code.add(new Stmt.Write(memory, List.of(position, ZERO), merged, null));
            } else {
                scatter(memory, code.let("cell", select(active, position, Const.of(array.size()))), value);
            }
        }
    }

    private void scatter(Array.Local memory, Expr position, Expr value) {
        Expr cells = code.share("cells", Words.toCell(value));
        for (int lane = 0; lane < gang.lanes(); lane++) {
            code.add(new Stmt.Write(
                    memory,
                    List.of(LaneOperations.lane(position, lane), Const.of(lane)),
                    Words.fromCell(memory.type(), LaneOperations.lane(cells, lane)),
                    null));
        }
    }

    /** Checks the subscripts, and gives the cell's place in row-major order. */
    private Expr position(Array.Fixed array, List<Expr> subscripts, @Nullable Failure failure, int row) {
        Expr position = ZERO;
        Expr inside = Const.TRUE;
        for (int axis = 0; axis < array.rank(); axis++) {
            Expr subscript = code.share("at", values.all(subscripts.get(axis), row));
            Const extent = Const.of(array.shape().get(axis));
            inside = and(inside, within(subscript, extent));
            position = add(multiply(position, extent), subscript);
        }
        if (failure != null) {
            code.add(new Stmt.Check(LaneOperations.holds(inside, active), failure));
        }
        return code.share("cell", position);
    }

    private static List<Expr> flat(Array table, Expr position) {
        return joined(Collections.nCopies(table.rank() - 1, ZERO), List.of(position));
    }

    private Expr vectorAt(Array.Local memory, Expr position) {
        Var vector = Var.value(memory.name(), memory.type()).withLanes(gang.lanes());
        code.add(new Stmt.Read(vector, memory, List.of(position, ZERO), null));
        return vector;
    }

    private List<Var> variables(Array array, int row) {
        return Objects.requireNonNull(variables.get(array)).get(row);
    }

    /** With one more cell, which takes what inactive lanes scatter. */
    private List<Array.Local> memories(Array.Local array) {
        Array.Local wide = new Array.Local(array.name(), array.type(), List.of(array.size() + 1, gang.lanes()));
        return memories.computeIfAbsent(
                array, key -> Stream.generate(wide::twin).limit(gang.rows()).toList());
    }
}
