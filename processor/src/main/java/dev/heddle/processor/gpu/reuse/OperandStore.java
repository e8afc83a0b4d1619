package dev.heddle.processor.gpu.reuse;

import static dev.heddle.processor.ir.Exprs.and;
import static dev.heddle.processor.ir.Exprs.less;
import static dev.heddle.processor.ir.Exprs.multiply;
import static dev.heddle.processor.ir.Exprs.select;
import static dev.heddle.processor.lowering.Loops.THREAD;
import static dev.heddle.processor.lowering.Loops.assignAll;
import static dev.heddle.processor.lowering.Loops.log2;
import static dev.heddle.processor.lowering.Loops.lowBits;
import static dev.heddle.processor.lowering.Loops.mutables;
import static dev.heddle.processor.lowering.Loops.plus;
import static dev.heddle.processor.lowering.Loops.shiftedDown;
import static dev.heddle.processor.lowering.Loops.times;

import dev.heddle.processor.gpu.thread.Vectors;
import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Copier;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Exprs;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.ir.Walk;
import dev.heddle.processor.ir.loop.Memory;
import dev.heddle.processor.lowering.KernelCode;
import dev.heddle.processor.lowering.Parameters;
import dev.heddle.processor.lowering.Words;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The shared memory for those operands of a loop that differ along one axis of the tile, or along none. The block's threads
 * share the fetching out so that a warp's loads are neighbours, whichever way the array lies.
 */
final class OperandStore {
    /**
     * What one thread fetches together: the operands that some thread needs in one turn of the round.
     *
     * @param waiting the values on their way, by that thread's element along the axis and by operand
     */
    private record Slot(Expr turn, Expr lane, List<List<Var>> waiting) {}

    private final Builder code;
    private final Reuse reuse;
    private final TiledShape shape;
    private final RegisterTile tile;
    private final Var counter;
    private final int varying;
    private final int axis;
    private final Var index;
    private final List<Stmt> fetched;
    private final List<Var> kept;
    private final List<Memory> memories;
    private final Set<Var> inLoop = new HashSet<>();
    private final List<Slot> slots = new ArrayList<>();

    OperandStore(
            Builder code,
            KernelCode kernel,
            Reuse reuse,
            TiledShape shape,
            RegisterTile tile,
            Operands operands,
            int varying) {
        this.code = code;
        this.reuse = reuse;
        this.shape = shape;
        this.tile = tile;
        this.counter = operands.loop().counter();
        this.varying = varying;
        this.axis = varying == 0 ? reuse.axes().get(0) : log2(varying);
        this.index = kernel.forms().general().indices().get(axis);
        this.fetched = operands.fetched().stream()
                .filter(statement -> reuse.varying(statement) == varying)
                .toList();
        this.kept = operands.kept().stream()
                .filter(value -> reuse.varying(value) == varying)
                .toList();
        this.memories = kept.stream()
                .map(value -> Memory.sharedAligned(
                        "operands", Words.type(value.type()), shape.depth() * shape.pitch(varying)))
                .toList();
        Walk.statements(operands.loop().body(), statement -> inLoop.addAll(statement.declared()));
        layOut(kernel.parameters());
    }

    /** Starts to fetch the round from this turn on. Nothing waits for the values until {@link #publish}. */
    void fetch(Expr first, Expr turns) {
        for (Slot slot : slots) {
            code.when(and(exists(), less(plus(first, slot.turn()), turns)), () -> {
                Expr turn = code.let("turn", plus(first, slot.turn()));
                for (int step = 0; step < slot.waiting().size(); step++) {
                    Expr place = plus(slot.lane(), step * shape.lanes());
                    Map<Var, Expr> known = new HashMap<>(
                            Map.of(counter, turn, index, code.let(index.name(), tile.index(axis, place))));
                    fetched.forEach(statement -> compute(statement.declared().get(0), known));
                    assignAll(
                            code,
                            slot.waiting().get(step),
                            kept.stream().map(value -> compute(value, known)).toList());
                }
            });
        }
    }

    /** Puts what was fetched into shared memory, where each thread's values of a turn are one vector. */
    void publish() {
        code.when(
                exists(),
                () -> slots.forEach(slot -> {
                    for (int i = 0; i < kept.size(); i++) {
                        int operand = i;
                        Memory memory = memories.get(operand);
                        List<Expr> words = slot.waiting().stream()
                                .map(values -> Words.toWord(values.get(operand)))
                                .toList();
                        for (int step = 0; step < words.size(); step += vector(memory)) {
                            Vectors.store(
                                    code,
                                    memory,
                                    cell(slot.turn(), slot.lane(), step),
                                    words.subList(step, step + vector(memory)));
                        }
                    }
                }));
    }

    /** Gives the thread's elements the operands of a turn of this round. */
    void supply(Expr turn) {
        for (int i = 0; i < kept.size(); i++) {
            Var value = kept.get(i);
            List<Expr> words = own(memories.get(i), turn);
            tile.bind(value, element -> {
                int step = varying == 0 ? 0 : ((Const) tile.step(axis, Const.of(element))).asInt();
                return code.let(value.name(), Words.fromWord(value.type(), words.get(step)));
            });
        }
    }

    private List<Expr> own(Memory memory, Expr turn) {
        List<Expr> words = new ArrayList<>();
        for (int step = 0; step < shape.steps(varying); step += vector(memory)) {
            words.addAll(Vectors.load(code, memory.type(), memory, cell(turn, tile.lane(axis), step), vector(memory)));
        }
        return words;
    }

    private int vector(Memory memory) {
        return Math.min(shape.steps(varying), Vectors.length(Stream.of(memory.type())));
    }

    private Expr cell(Expr turn, Expr lane, int step) {
        return varying == 0 ? turn : plus(plus(times(turn, shape.pitch(varying)), times(lane, shape.side())), step);
    }

    private Expr exists() {
        int count = shape.depth() * shape.lanes(varying);
        return count < shape.threads() ? less(THREAD, Const.of(count)) : Const.TRUE;
    }

    private void layOut(Parameters parameters) {
        Const turnBits = Const.of(log2(shape.depth()));
        Const laneBits = Const.of(log2(shape.lanes(varying)));
        Expr across = varying == 0 ? Const.TRUE : code.share("turns are neighbours", turnsAreNeighbours(parameters));
        List<Const> zeros = kept.stream().map(value -> Const.zero(value.type())).toList();
        for (int i = 0; i < shape.slots(varying); i++) {
            Expr number = plus(THREAD, i * shape.threads());
            slots.add(new Slot(
                    code.let("turn", select(across, lowBits(number, turnBits), shiftedDown(number, laneBits))),
                    code.let("lane", select(across, shiftedDown(number, turnBits), lowBits(number, laneBits))),
                    Stream.generate(() -> mutables(code, "next", zeros))
                            .limit(shape.steps(varying))
                            .toList()));
        }
    }

    /** Whether the first read moves less through memory from turn to turn than from element to element. */
    private Expr turnsAreNeighbours(Parameters parameters) {
        return Operands.reads(fetched).stream()
                .findFirst()
                .map(read -> less(distance(parameters, read, counter), distance(parameters, read, index)))
                .orElse(Const.FALSE);
    }

    private Expr distance(Parameters parameters, Stmt.Read read, Var variable) {
        List<Long> slopes = Operands.slopes(read, variable, reuse.dependences());
        return IntStream.range(0, slopes.size())
                .mapToObj(dimension -> multiply(
                        parameters.stride((Array.Parameter) read.array(), dimension), Const.of(slopes.get(dimension))))
                .reduce(Const.of(0L), Exprs::add);
    }

    /** A value for the element and turn that are known. One that is the same throughout is taken as it stands. */
    private Expr compute(Var value, Map<Var, Expr> known) {
        if (known.containsKey(value)) {
            return known.get(value);
        } else if (!inLoop.contains(value) && reuse.varying(value) == 0) {
            return tile.value(value, 0);
        }
        Stmt definition = reuse.dependences().definition(value).orElseThrow();
        Copier copier = new Copier();
        LoopNest.variables(definition.operands()).forEach(operand -> copier.bind(operand, compute(operand, known)));
        code.addAll(tile.speculation().rewrite(copier.rewrite(List.of(definition))));
        known.put(value, copier.expression(value));
        return copier.expression(value);
    }
}
