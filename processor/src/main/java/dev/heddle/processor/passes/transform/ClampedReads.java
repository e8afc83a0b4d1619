package dev.heddle.processor.passes.transform;

import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.BinaryOp;
import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Intrinsic;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Tap;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.ir.Walk;
import dev.heddle.processor.passes.analysis.Definitions;
import dev.heddle.processor.passes.analysis.Offset;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Guesses the taps behind boundaries written by hand, such as {@code u[Math.min(x + 1, u.length - 1)]}. Where such a tap
 * is inside its array, {@link Proofs} can often show that the clamp does nothing. A wrong guess shows as a tap that the
 * interior then lacks.
 */
public final class ClampedReads {
    private static final int MAX_DEPTH = 4;

    private final Definitions definitions;
    private final List<Var> indices;

    private ClampedReads(Definitions definitions, List<Var> indices) {
        this.definitions = definitions;
        this.indices = indices;
    }

    public static List<Tap> hopedTaps(Body guarded, List<Var> indices) {
        ClampedReads reads = new ClampedReads(Definitions.in(guarded), indices);
        List<Tap> taps = Walk.all(Stmt.Read.class, guarded.statements()).stream()
                .flatMap(read -> reads.tap(read).stream())
                .distinct()
                .toList();
        // An array that is clamped or wrapped at no offset is likely smaller than the index space, and would shrink the
        // interior.
        Set<Array> shifted = taps.stream()
                .filter(tap -> tap.subscripts().stream().anyMatch(subscript -> subscript.offset() != 0))
                .map(Tap::array)
                .collect(Collectors.toSet());
        return taps.stream().filter(tap -> shifted.contains(tap.array())).toList();
    }

    private Optional<Tap> tap(Stmt.Read read) {
        if (!(read.array() instanceof Array.Parameter array)) {
            return Optional.empty();
        }
        List<Offset> offsets = read.subscripts().stream()
                .flatMap(subscript -> unclamped(subscript, MAX_DEPTH).stream())
                .toList();
        return Taps.tap(array, offsets, indices);
    }

    private Optional<Offset> unclamped(Expr subscript, int depth) {
        Offset offset = definitions.offset(subscript);
        if (Taps.position(offset, indices) >= 0) {
            return Optional.of(offset);
        }
        // Where a choice is between x + 1 and x, the one further out is the one that needs the guard.
        return depth == 0
                ? Optional.empty()
                : choices(definitions.of(subscript)).stream()
                        .flatMap(choice -> unclamped(choice, depth - 1).stream())
                        .max(Comparator.comparingLong(choice -> Math.abs(choice.amount())));
    }

    private static List<Expr> choices(Expr operation) {
        if (operation instanceof Expr.Select select) {
            return List.of(select.ifTrue(), select.ifFalse());
        } else if (operation instanceof Expr.Call call
                && (call.function() == Intrinsic.MIN || call.function() == Intrinsic.MAX)) {
            return call.operands();
        } else if (operation instanceof Expr.Binary wrap && wrap.op() == BinaryOp.REMAINDER) {
            return List.of(wrap.left());
        }
        return List.of();
    }
}
