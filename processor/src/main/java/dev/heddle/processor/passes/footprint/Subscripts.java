package dev.heddle.processor.passes.footprint;

import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Kernel;
import dev.heddle.processor.ir.Label;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.ir.Walk;
import dev.heddle.processor.passes.analysis.Definitions;
import dev.heddle.runtime.format.Footprint.Op;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Follows a body in normal form along all its paths, to find the subscripts of its reads as symbols. */
final class Subscripts {
    private final Values values;
    private final Map<Stmt.Read, List<Symbol>> reads = new LinkedHashMap<>();
    private final Map<Label, Path> exits = new HashMap<>();
    private int loops;

    /** The mutable variables on the way to some place, and the guards of the branch that it is in. */
    private record Path(Map<Var, Symbol> variables, List<Symbol> guards) {
        Path copy(List<Symbol> newGuards) {
            return new Path(new HashMap<>(variables), newGuards);
        }

        Path merged(Path other) {
            Map<Var, Symbol> both = new HashMap<>();
            variables.forEach((variable, own) -> {
                Symbol theirs = other.variables.get(variable);
                if (theirs != null) {
                    both.put(
                            variable,
                            own == theirs
                                    ? own
                                    : Symbol.of(
                                            Op.EITHER, Values.when(own, guards), Values.when(theirs, other.guards)));
                }
            });
            return new Path(both, List.of());
        }
    }

    private Subscripts(Kernel kernel) {
        values = new Values(kernel);
    }

    /** For each read of an array parameter that some path comes to. */
    static Map<Stmt.Read, List<Symbol>> of(Kernel kernel, Body body) {
        Subscripts walk = new Subscripts(kernel);
        walk.follow(body.statements(), new Path(new HashMap<>(), List.of()));
        return walk.reads;
    }

    /** Returns null if control never comes to the end. */
    private @Nullable Path follow(List<Stmt> statements, Path start) {
        int mark = values.mark();
        Path path = start;
        for (int next = 0; path != null && next < statements.size(); next++) {
            path = follow(statements.get(next), path);
        }
        values.revert(mark);
        return path;
    }

    private @Nullable Path follow(Stmt statement, Path path) {
        if (statement instanceof Stmt.Let let) {
            let(let, path);
        } else if (statement instanceof Stmt.Assign assign) {
            store(assign.target(), assign.value(), path);
        } else if (statement instanceof Stmt.Divide divide) {
            values.define(Definitions.unchecked(divide));
        } else if (statement instanceof Stmt.Read read) {
            read(read);
        } else if (statement instanceof Stmt.If branch) {
            return branch(branch, path);
        } else if (statement instanceof Stmt.Block block) {
            return merged(follow(block.body(), path), exits.remove(block.label()));
        } else if (statement instanceof Stmt.Loop loop) {
            return loop(loop, path);
        } else if (statement instanceof Stmt.Break leave) {
            exits.merge(leave.label(), path.copy(List.of()), Path::merged);
            return null;
        }
        return path;
    }

    private void let(Stmt.Let let, Path path) {
        if (let.target().isMutable()) {
            store(let.target(), let.value(), path);
        } else if (!(let.value() instanceof Var source && source.isMutable())) {
            values.define(let);
        } else if (path.variables.containsKey(source)) {
            values.set(let.target(), path.variables.get(source));
        }
    }

    private void store(Var variable, Expr operand, Path path) {
        if (Values.follows(variable.type())) {
            path.variables.put(
                    variable,
                    operand instanceof Var source && source.isMutable()
                            ? Objects.requireNonNull(path.variables.get(source))
                            : values.narrowed(values.result(operand)));
        }
    }

    private void read(Stmt.Read read) {
        if (read.array() instanceof Array.Parameter) {
            reads.put(read, read.subscripts().stream().map(values::of).toList());
        } else if (read.array() instanceof Array.Table table && Values.follows(table.type()) && table.size() > 0) {
            LongSummaryStatistics contents =
                    table.values().stream().mapToLong(Const::bits).summaryStatistics();
            values.set(read.target(), Symbol.between(contents.getMin(), contents.getMax()));
        }
    }

    private @Nullable Path branch(Stmt.If branch, Path path) {
        Path ifTrue = arm(branch, true, path);
        Path ifFalse = arm(branch, false, path);
        if (ifTrue == null || ifFalse == null) {
            values.assume(branch.condition(), ifTrue != null);
        }
        return merged(ifTrue, ifFalse);
    }

    private @Nullable Path arm(Stmt.If branch, boolean outcome, Path before) {
        int mark = values.mark();
        List<Symbol> guards = values.assume(branch.condition(), outcome);
        Path end = follow(outcome ? branch.ifTrue() : branch.ifFalse(), before.copy(List.of()));
        values.revert(mark);
        return end == null ? null : new Path(end.variables, guards);
    }

    private @Nullable Path loop(Stmt.Loop loop, Path path) {
        int number = loops++;
        Map<Var, Symbol.Counter> counters = new HashMap<>();
        for (Stmt.Assign assign : Walk.all(Stmt.Assign.class, loop.body())) {
            Symbol first = path.variables.get(assign.target());
            if (first != null) {
                counters.putIfAbsent(assign.target(), new Symbol.Counter(number, values.narrowed(first)));
            }
        }
        path.variables.putAll(counters);
        Path end = follow(loop.body(), path);
        counters.forEach((variable, counter) -> counter.next = end == null ? null : end.variables.get(variable));
        return exits.remove(loop.label());
    }

    private static @Nullable Path merged(@Nullable Path first, @Nullable Path second) {
        if (first != null && second != null) {
            return first.merged(second);
        }
        Path only = first == null ? second : first;
        return only == null ? null : new Path(only.variables, List.of());
    }
}
