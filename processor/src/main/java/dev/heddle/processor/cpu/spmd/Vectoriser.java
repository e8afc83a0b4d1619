package dev.heddle.processor.cpu.spmd;

import static dev.heddle.processor.ir.Exprs.and;
import static dev.heddle.processor.ir.Exprs.like;
import static dev.heddle.processor.ir.Exprs.not;
import static dev.heddle.processor.ir.Exprs.notEqual;
import static dev.heddle.processor.ir.Exprs.or;
import static dev.heddle.processor.ir.Exprs.select;
import static dev.heddle.processor.lowering.Loops.forRange;
import static dev.heddle.processor.lowering.Loops.spread;

import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Failure;
import dev.heddle.processor.ir.Folding;
import dev.heddle.processor.ir.Label;
import dev.heddle.processor.ir.Operator;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.ir.Walk;
import dev.heddle.processor.ir.loop.LoopFunction;
import dev.heddle.processor.ir.loop.LoopStmt;
import dev.heddle.processor.lowering.KernelCode;
import dev.heddle.processor.lowering.Parameters;
import dev.heddle.processor.lowering.SlowPaths;
import dev.heddle.processor.passes.analysis.Definitions;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns a body into a function of a {@link Gang}.
 *
 * <p>Control that is uniform stays as it is. Elsewhere both arms of a branch run, each with its own lanes active, and a
 * loop goes on until no lane is left in it. Inactive lanes compute anything, but never fail, read memory or change what they
 * will see again. Whatever can fail or loop runs only while some lane is active, so uniform code needs no mask.
 *
 * <p>Lanes keep the order of their statements, so the first failure in a gang is the first of its own element. It ends the
 * whole gang.
 */
public final class Vectoriser {
    /** Up to this many harmless statements cost less with no lane active than a mispredicted jump over them does. */
    private static final int UNGUARDED_STATEMENTS = 40;

    /** A divergent region, and whether to jump to its end when no lane is active. */
    private record Region(Label end, boolean skippable) {}

    /** A loop with proven reads is written twice. */
    private static final int MOST_PROVEN_STATEMENTS = 800;

    /** A function, and what it does a lane at a time. */
    public record Vectorised(LoopFunction function, SlowPaths slowPaths) {}

    private final SlowPaths slowPaths = new SlowPaths();
    private final Builder code = new Builder();
    private final Parameters parameters;
    private final Gang gang;
    private final Divergence divergence;
    private final Values values;
    private final Var active;
    private final GridReads grids;
    private final FixedArrays fixed;

    /** Those around the statement in hand, innermost first. */
    private final Deque<Region> regions = new ArrayDeque<>();

    /** The lanes that wait at the end of each divergent block. */
    private final Map<Label, Var> waiting = new HashMap<>();

    /** What each of the body's blocks has become, where it was last written. */
    private final Map<Label, Label> labels = new HashMap<>();

    private Map<Stmt.Read, IntFunction<Expr>> proven = Map.of();
    private Stmt.@Nullable Line line;

    private Vectoriser(KernelCode kernel, Gang gang, Body body, Divergence divergence, Set<Expr> byRow) {
        this.parameters = kernel.parameters();
        this.gang = gang;
        this.divergence = divergence;
        values = new Values(code, gang, divergence, byRow);
        active = code.mutable("active", gang.present());
        grids = new GridReads(code, kernel, gang, values, active);
        fixed = new FixedArrays(code, gang, values, active, body);
    }

    /**
     * The function takes the gang's ends and the indices of its first lane, with that of the rows' axis once for each row.
     * A vector for each of the {@code varying} variables follows. It gives the results of each row in turn.
     * Nothing if there are several rows, and they could part ways.
     */
    public static Optional<Vectorised> ofElements(
            KernelCode kernel,
            Body original,
            Gang gang,
            Var laneIndex,
            Optional<Var> rowIndex,
            List<Var> parameters,
            List<Var> varying) {
        Body body = LoopCopies.introduce(original);
        Map<Var, Shape> shapes = new HashMap<>();
        if (gang.lanes() > 1) {
            shapes.put(laneIndex, Shape.ofIndex(gang.lanes()));
            varying.forEach(variable -> shapes.put(variable, Shape.VARYING));
        }
        Divergence divergence = new Divergence(body, shapes);
        Set<Expr> byRow = rowIndex.map(index -> Dependence.on(index, body)).orElse(Set.of());
        if (gang.rows() > 1 && (!divergence.isLockstep() || Dependence.steers(byRow, body))) {
            return Optional.empty();
        }
        Vectoriser vectoriser = new Vectoriser(kernel, gang, body, divergence, byRow);
        List<Var> taken = new ArrayList<>(List.of(gang.from(), gang.to()));
        for (Var index : parameters) {
            List<Var> copies = Stream.generate(index::twin)
                    .limit(vectoriser.values.rows(index))
                    .toList();
            vectoriser.values.bind(index, copies);
            taken.addAll(copies);
        }
        taken.addAll(vectoriser.bindVectors(varying));
        List<Expr> nothing = Collections.nCopies(gang.rows(), kernel.nothing()).stream()
                .flatMap(List::stream)
                .toList();
        Body lowered = kernel.lowering()
                .lowerWithReplay(
                        vectoriser.run(body),
                        nothing,
                        code -> Replay.emit(code, kernel, gang, laneIndex, parameters, vectoriser.values));
        return Optional.of(new Vectorised(new LoopFunction("gang", taken, lowered), vectoriser.slowPaths));
    }

    /** The function takes the gang's ends, and a vector for each component of the left and the right operand. */
    public static LoopFunction ofOperator(KernelCode kernel, Operator operator, Gang gang) {
        List<Var> operands = Stream.concat(operator.left().stream(), operator.right().stream())
                .toList();
        Body body = LoopCopies.introduce(operator.body());
        Divergence divergence = new Divergence(
                body, operands.stream().collect(Collectors.toMap(operand -> operand, operand -> Shape.VARYING)));
        Vectoriser vectoriser = new Vectoriser(kernel, gang, body, divergence, Set.of());
        List<Var> taken = new ArrayList<>(List.of(gang.from(), gang.to()));
        taken.addAll(vectoriser.bindVectors(operands));
        return new LoopFunction(
                "combine lanes", taken, kernel.lowering().lower(vectoriser.run(body), operator.identity(), List.of()));
    }

    private List<Var> bindVectors(List<Var> variables) {
        List<Var> vectors = new ArrayList<>();
        for (Var variable : variables) {
            Var vector = variable.withLanes(gang.lanes());
            values.bind(variable, List.of(vector));
            vectors.add(vector);
        }
        return vectors;
    }

    private Body run(Body body) {
        statements(body.statements());
        List<Expr> results = new ArrayList<>();
        for (int row = 0; row < gang.rows(); row++) {
            for (Expr result : body.results()) {
                results.add(spread(code, values.all(result, row), gang.lanes()));
            }
        }
        return new Body(code.statements(), results);
    }

    private void statements(List<Stmt> statements) {
        for (Stmt statement : statements) {
            if (statement instanceof Stmt.Let let) {
                values.define(let.target(), let.value());
            } else if (statement instanceof Stmt.Assign assign) {
                assign(assign.target(), assign.value());
            } else if (statement instanceof Stmt.Read read) {
                noteIfByLane(read.array(), read.subscripts());
                values.declare(read.target(), row -> read(read, row));
            } else if (statement instanceof Stmt.Declare declare) {
                fixed.declare(declare.array());
            } else if (statement instanceof Stmt.Write write) {
                noteIfByLane(write.array(), write.subscripts());
                fixed.write(write, divergence.needsMask(write.array(), regions.size()));
            } else if (statement instanceof Stmt.Divide divide) {
                check(notEqual(divide.divisor(), like(divide.divisor(), 0)), divide.failure());
                values.define(
                        divide.target(),
                        Folding.fold(Definitions.unchecked(divide).value()));
            } else if (statement instanceof Stmt.Check check) {
                check(check.condition(), check.failure());
            } else {
                control(statement);
            }
        }
    }

    private void control(Stmt statement) {
        if (statement instanceof Stmt.If branch) {
            branch(branch);
        } else if (statement instanceof Stmt.Block block) {
            block(block);
        } else if (statement instanceof Stmt.Loop loop) {
            loop(loop);
        } else if (statement instanceof LoopStmt.For uniform) {
            List<Expr> bounds = uniform.operands().stream()
                    .map(bound -> values.kept(bound, 0))
                    .toList();
            forRange(code, uniform.counter().name(), bounds.get(0), bounds.get(1), bounds.get(2), counter -> {
                values.bind(uniform.counter(), List.of(counter));
                statements(uniform.body());
            });
        } else if (statement instanceof Stmt.Break leave) {
            leave(Objects.requireNonNull(labels.get(leave.label())));
        } else if (statement instanceof Stmt.Line java) {
            line = java;
            code.add(java);
        } else {
            throw new IllegalArgumentException(statement + " belongs in no general body");
        }
    }

    /** Each time round, it takes as many turns at once as can be proven, or else one as it is written. */
    private void loop(Stmt.Loop loop) {
        Optional<ProvenReads> reads = Walk.size(loop.body()) * gang.rows() > MOST_PROVEN_STATEMENTS
                ? Optional.empty()
                : ProvenReads.of(code, parameters, gang, values, grids, loop);
        code.loop(
                loop.label().name(),
                label -> code.block("turns", end -> {
                    reads.ifPresent(proof -> proof.emit(
                            (exit, loads) -> {
                                proven = loads;
                                statements(loop.body().stream()
                                        .filter(statement -> !statement.equals(exit))
                                        .toList());
                                proven = Map.of();
                            },
                            end));
                    statements(loop.body());
                }));
    }

    private void assign(Var variable, Expr value) {
        boolean masked = divergence.needsMask(variable, regions.size());
        for (int row = 0; row < values.rows(variable); row++) {
            Var target = (Var) values.kept(variable, row);
            Expr next = values.keptAs(variable, value, row);
            code.assign(target, masked ? select(active, next, target) : next);
        }
    }

    private Expr read(Stmt.Read read, int row) {
        IntFunction<Expr> load = proven.get(read);
        if (load != null) {
            return load.apply(row);
        } else if (values.shape(read.target()).isUniform()) {
            return code.read(
                    "",
                    read.array(),
                    read.subscripts().stream()
                            .map(subscript -> values.kept(subscript, row))
                            .toList(),
                    read.failure());
        }
        return read.array() instanceof Array.Parameter array ? grids.read(array, read, row) : fixed.read(read, row);
    }

    private void noteIfByLane(Array array, List<Expr> subscripts) {
        if (line != null
                && !subscripts.stream()
                        .allMatch(subscript -> values.shape(subscript).isUniform())) {
            Stmt.Line here = line;
            (array instanceof Array.Parameter grid ? grids.slowness(grid, subscripts) : fixed.slowness(array))
                    .ifPresent(cause -> slowPaths.at(here, cause));
        }
    }

    private void check(Expr condition, Failure failure) {
        IntStream.range(0, gang.rows())
                .mapToObj(row -> values.all(condition, row))
                .distinct()
                .toList()
                .forEach(holds -> code.add(new Stmt.Check(LaneOperations.holds(holds, active), failure)));
    }

    private void branch(Stmt.If branch) {
        Expr condition = values.all(branch.condition(), 0);
        if (values.shape(branch.condition()).isUniform()) {
            code.when(condition, () -> statements(branch.ifTrue()), () -> statements(branch.ifFalse()));
            return;
        }
        Expr before = code.let("before", active);
        Expr taken = code.share("taken", condition);
        arm(and(before, taken), branch.ifTrue());
        Expr stayed = code.let("stayed", active);
        arm(and(before, not(taken)), branch.ifFalse());
        meet(branch, before, stayed);
    }

    private void arm(Expr mask, List<Stmt> arm) {
        code.assign(active, mask);
        if (!arm.isEmpty()) {
            code.block("arm", end -> region(end, arm, true));
        }
    }

    private void block(Stmt.Block block) {
        Label end = new Label(block.label().name());
        labels.put(block.label(), end);
        if (!divergence.isDivergent(block.label())) {
            code.add(new Stmt.Block(end, code.capture(() -> statements(block.body()))));
            return;
        }
        Expr before = code.let("before", active);
        Var left = code.declare(active.twin(), Const.FALSE);
        waiting.put(end, left);
        code.add(new Stmt.Block(end, code.capture(() -> region(end, block.body(), false))));
        meet(block, before, left);
    }

    private void region(Label end, List<Stmt> statements, boolean mayStartIdle) {
        regions.push(new Region(
                end,
                Walk.size(statements) > UNGUARDED_STATEMENTS || !KernelCode.isPure(new Body(statements, List.of()))));
        if (mayStartIdle) {
            skipIfIdle();
        }
        statements(statements);
        regions.pop();
    }

    /** Brings the lanes together after a branch or a block, but for those that have broken out of it. */
    private void meet(Stmt parted, Expr before, Expr others) {
        Set<Label> targets = new HashSet<>();
        Walk.all(Stmt.Break.class, List.of(parted)).forEach(leave -> targets.add(leave.label()));
        Walk.all(Stmt.Block.class, List.of(parted)).forEach(inner -> targets.remove(inner.label()));
        if (targets.isEmpty()) {
            code.assign(active, before);
        } else {
            code.assign(active, or(active, others));
            skipIfIdle();
        }
    }

    /** Lanes cannot jump past a region's end, where others wait. They go to sleep, and the jump stops there. */
    private void leave(Label target) {
        Var left = waiting.get(target);
        if (left == null || target.equals(regions.element().end())) {
            code.add(new Stmt.Break(target));
        } else {
            code.assign(left, or(left, active));
            code.assign(active, Const.FALSE);
            code.add(new Stmt.Break(regions.element().end()));
        }
    }

    private void skipIfIdle() {
        if (regions.element().skippable()) {
            code.leaveIf(not(LaneOperations.any(active)), regions.element().end());
        }
    }
}
