package dev.heddle.processor.gpu.steps;

import static dev.heddle.processor.lowering.Loops.loadCell;
import static dev.heddle.processor.lowering.Loops.plus;
import static dev.heddle.processor.lowering.Loops.times;
import static dev.heddle.processor.lowering.Loops.wide;

import dev.heddle.annotations.Edge;
import dev.heddle.processor.gpu.thread.LiveValues;
import dev.heddle.processor.gpu.tile.PatchBudget;
import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.KernelForms;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Tap;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.ir.Walk;
import dev.heddle.processor.ir.loop.LoopFunction;
import dev.heddle.processor.lowering.BodyLowering;
import dev.heddle.processor.lowering.Boundaries;
import dev.heddle.processor.lowering.Crossing;
import dev.heddle.processor.lowering.Ends;
import dev.heddle.processor.lowering.KernelCode;
import dev.heddle.processor.lowering.Offsets;
import dev.heddle.processor.lowering.Parameters;
import dev.heddle.processor.lowering.Words;
import dev.heddle.runtime.format.GpuModule.Fusion;
import dev.heddle.runtime.format.Sides;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * A stencil's body for the schedules that take several steps in a launch. They keep the states on the chip, so the body
 * may read those only through taps that follow the indices in their order.
 *
 * <p>Where {@code @Interior} keeps every tap off the {@code THROW} edges this is the interior body, and else the guarded
 * one, which checks its taps.
 */
public final class StepBody {
    public static final String IRREGULAR =
            "A state is read at other than constant offsets from the indices, in their order.";

    /** To find out whether an element that may fail is needed. */
    private static final int GUARD_COST = 8;

    private static final int CHECK_COST = 2;

    private final KernelCode kernel;
    private final Parameters parameters;
    private final List<Array.Parameter> states;
    private final List<Integer> margins;
    private final Body body;
    private final boolean checksTaps;
    private final boolean pure;
    private final int cost;
    private final LoopFunction function;

    private StepBody(KernelCode kernel, Stepping stepping, Body body, boolean checksTaps) {
        this.kernel = kernel;
        this.parameters = kernel.parameters();
        this.states = stepping.states();
        this.margins = stepping.margins();
        this.body = body;
        this.checksTaps = checksTaps;
        this.pure = KernelCode.isPure(body);
        this.cost = PatchBudget.cost(body)
                + (pure ? 0 : GUARD_COST)
                + CHECK_COST * Walk.all(Stmt.CheckTap.class, body.statements()).size();
        BodyLowering lowering = kernel.lowering();
        List<Var> inputs = new ArrayList<>(kernel.forms().general().indices());
        inputs.add(lowering.bindSteps(stepping.counters()));
        inputs.addAll(lowering.bindTaps(kernel.forms().taps()));
        this.function = new LoopFunction("step", inputs, lowering.lower(body, kernel.nothing()));
    }

    public static Optional<StepBody> of(KernelCode kernel, Stepping stepping) {
        KernelForms forms = kernel.forms();
        List<Array.Parameter> states = stepping.states();
        boolean checksTaps = forms.taps().stream().anyMatch(tap -> mayThrow(tap, stepping.margins()));
        Body body = checksTaps ? forms.guarded() : forms.interior();
        boolean gathersState = Walk.any(
                body.statements(), statement -> statement instanceof Stmt.Read read && states.contains(read.array()));
        boolean ordered = forms.taps().stream()
                .allMatch(tap -> !states.contains(tap.array()) || Offsets.followsIndices(tap, kernel.rank()));
        return states.isEmpty() || gathersState || !ordered
                ? Optional.empty()
                : Optional.of(new StepBody(kernel, stepping, body, checksTaps));
    }

    private static boolean mayThrow(Tap tap, List<Integer> margins) {
        return IntStream.range(0, tap.array().rank()).anyMatch(axis -> {
            Tap.Subscript subscript = tap.subscripts().get(axis);
            return tap.array().edges().get(axis).toward(subscript.offset()) == Edge.THROW
                    && Math.abs(subscript.offset()) > margins.get(subscript.index());
        });
    }

    /** Per result, the array that it replaces. */
    List<Array.Parameter> states() {
        return states;
    }

    /** Whether every call leaves out cells across the first axis. */
    boolean hasRim() {
        return margins.stream().skip(1).anyMatch(margin -> margin > 0);
    }

    /** Those that one element's values take at once. */
    int registers() {
        return LiveValues.registers(body);
    }

    int cost() {
        return cost;
    }

    /** Whether it may be computed for an element that is not needed. */
    boolean isPure() {
        return pure;
    }

    List<Tap> taps(Array.Parameter array) {
        return kernel.forms().taps().stream()
                .filter(tap -> tap.array().equals(array))
                .toList();
    }

    /** How far the taps of an array reach along an axis, in either direction. */
    int reach(Array.Parameter array, int axis) {
        return taps(array).stream()
                .mapToInt(tap -> Math.abs(Offsets.of(tap).get(axis)))
                .max()
                .orElse(0);
    }

    /** What the host must know if these arrays stay on the chip. */
    Fusion fusion(List<Array.Parameter> held) {
        List<Integer> axes = IntStream.range(0, kernel.rank()).boxed().toList();
        return new Fusion(
                held.stream().map(Array.Parameter::position).toList(),
                axes.stream()
                        .map(axis -> held.stream()
                                .mapToInt(array -> reach(array, axis))
                                .max()
                                .orElseThrow())
                        .toList(),
                axes.stream()
                        .filter(axis -> held.stream()
                                .anyMatch(
                                        array -> array.edges().get(axis).areBoth(Edge.WRAP) && reach(array, axis) > 0))
                        .toList(),
                checksTaps);
    }

    /**
     * Computes an element.
     *
     * @param elapsed the steps that the launch has taken before this one
     * @param taps gives the value of each tap
     * @param present whether the results are needed, and so the taps are right
     */
    List<Expr> compute(Builder code, List<Expr> indices, Expr elapsed, Function<Tap, Expr> taps, Expr present) {
        List<Expr> arguments = new ArrayList<>(indices);
        arguments.add(elapsed);
        for (Tap tap : kernel.forms().taps()) {
            arguments.add(taps.apply(tap));
        }
        return kernel.invokeWhere(code, pure ? Const.TRUE : present, function, arguments);
    }

    /** Loads a tap from device memory, at any indices. Its array is not empty. */
    Expr fetch(Builder code, Tap tap, List<Expr> indices) {
        Array.Parameter array = tap.array();
        Expr cell = parameters.offset(array);
        Crossing crossing = Crossing.NONE;
        for (int axis = 0; axis < array.rank(); axis++) {
            Tap.Subscript subscript = tap.subscripts().get(axis);
            Expr index = plus(indices.get(subscript.index()), subscript.offset());
            Expr extent = parameters.extent(array, axis);
            Sides sides = array.edges().get(axis);
            Boundaries.Resolved resolved = kernel.boundaries().resolve(code, sides, index, extent);
            cell = plus(cell, times(wide(resolved.position()), parameters.stride(array, axis)));
            crossing = crossing.and(resolved.flips())
                    .and(Crossing.of(Edge.CONSTANT, new Ends(sides, index, extent).stored()));
        }
        Expr value = Words.fromCell(array.type(), loadCell(code, parameters.cells(array), cell));
        return code.share(Offsets.name(tap), crossing.apply(code, array, value));
    }
}
