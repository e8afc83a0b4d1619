package dev.heddle.processor.passes.transform;

import dev.heddle.annotations.Edge;
import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Failure;
import dev.heddle.processor.ir.Rewriter;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Tap;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.ir.Walk;
import dev.heddle.processor.passes.analysis.Definitions;
import dev.heddle.processor.passes.analysis.Offset;
import dev.heddle.processor.passes.range.Facts;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** Finds a kernel's footprint: the reads at constant offsets from the element, which a schedule can fetch its own way. */
public final class Taps {
    private Taps() {}

    /** Makes a {@link Tap} of every read that can be one. Its failure stays in its place, as a check. */
    public static Body introduce(Body body, List<Var> indices) {
        Definitions definitions = Definitions.in(body);
        return new Rewriter() {
            @Override
            protected void statement(Stmt statement, List<Stmt> out) {
                if (!(statement instanceof Stmt.Read read)) {
                    super.statement(statement, out);
                    return;
                }
                Optional<Tap> tap = of(read, definitions, indices);
                Failure failure = read.failure();
                if (tap.isPresent() && failure != null) {
                    out.add(new Stmt.CheckTap(tap.get(), failure));
                }
                out.add(tap.isPresent() ? new Stmt.Let(read.target(), tap.get()) : read);
            }
        }.rewrite(body);
    }

    /** The tap that a read can be. */
    public static Optional<Tap> of(Stmt.Read read, Definitions definitions, List<Var> indices) {
        return read.array() instanceof Array.Parameter array
                ? tap(array, read.subscripts().stream().map(definitions::offset).toList(), indices)
                : Optional.empty();
    }

    static Optional<Tap> tap(Array.Parameter array, List<Offset> offsets, List<Var> indices) {
        List<Tap.Subscript> subscripts = offsets.stream()
                .map(offset -> new Tap.Subscript(position(offset, indices), (int) offset.amount()))
                .toList();
        return Tap.isValid(array, subscripts, indices.size())
                ? Optional.of(new Tap(array, subscripts))
                : Optional.empty();
    }

    /** Which index the offset starts from, or -1. */
    static int position(Offset offset, List<Var> indices) {
        return offset.base() instanceof Var base ? indices.indexOf(base) : -1;
    }

    public static Body unchecked(Body body) {
        return new Rewriter() {
            @Override
            protected void statement(Stmt statement, List<Stmt> out) {
                if (!(statement instanceof Stmt.CheckTap)) {
                    super.statement(statement, out);
                }
            }
        }.rewrite(body);
    }

    /** The distinct taps that the body uses or checks, in order of first use. */
    public static List<Tap> of(Body body) {
        Set<Tap> taps = new LinkedHashSet<>();
        Consumer<Expr> collector = value -> Walk.expressions(value, node -> {
            if (node instanceof Tap tap) {
                taps.add(tap);
            }
        });
        Walk.statements(body.statements(), statement -> {
            if (statement instanceof Stmt.CheckTap check) {
                taps.add(check.tap());
            }
            statement.operands().forEach(collector);
        });
        body.results().forEach(collector);
        return List.copyOf(taps);
    }

    /** What holds of the indices where these taps cross no {@code THROW} edge. It decides guards such as {@code x > 0}. */
    public static Facts factsInside(List<Tap> taps, List<Var> indices) {
        Facts facts = new Facts();
        for (Tap tap : taps) {
            for (int axis = 0; axis < tap.array().rank(); axis++) {
                if (tap.array().edges().get(axis).areBoth(Edge.THROW)) {
                    Tap.Subscript subscript = tap.subscripts().get(axis);
                    facts.assumeInside(
                            indices.get(subscript.index()),
                            subscript.offset(),
                            tap.array().length(axis));
                }
            }
        }
        return facts;
    }
}
