package dev.heddle.processor.cpu;

import dev.heddle.processor.cpu.spmd.LaneOperations;
import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Expr;
import java.util.ArrayList;
import java.util.List;

/** Transposes a square of vectors in registers. Each round zips the first half of them with the second. */
final class Transposition {
    private Transposition() {}

    /** Takes as many vectors as each has lanes, a power of two. */
    static List<Expr> of(Builder code, List<? extends Expr> vectors) {
        int side = vectors.size();
        List<Expr> current = List.copyOf(vectors);
        for (int round = 1; round < side; round *= 2) {
            List<Expr> zipped = new ArrayList<>();
            for (int i = 0; i < side; i++) {
                int first = i % 2 * side / 2;
                zipped.add(LaneOperations.permute(
                        code,
                        current.get(i / 2),
                        current.get(i / 2 + side / 2),
                        side,
                        lane -> first + lane / 2 + lane % 2 * side));
            }
            current = zipped;
        }
        return current;
    }
}
