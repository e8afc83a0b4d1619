package dev.heddle.processor.gpu.reuse;

import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Var;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * A loop nest as a tile along one or two indices sees it.
 *
 * @param axes the positions of those indices, in order
 * @param operands of each innermost loop that has any, by its counter
 */
record Reuse(LoopNest nest, Dependences dependences, List<Integer> axes, Map<Var, Operands> operands) {
    /**
     * The pair of indices with the most operands, if each has some that the other leaves alone. Or else the last index,
     * if that leaves no loads in the turns.
     *
     * @param kept the positions of the indices that the output has
     */
    static Optional<Reuse> best(LoopNest nest, List<Var> indices, List<Integer> kept) {
        Dependences dependences =
                new Dependences(nest, kept.stream().collect(Collectors.toMap(indices::get, axis -> axis)));
        List<Reuse> pairs = new ArrayList<>();
        for (int column = kept.size() - 1; column > 0; column--) {
            for (int row = column - 1; row >= 0; row--) {
                pairs.add(of(nest, dependences, indices, List.of(kept.get(row), kept.get(column))));
            }
        }
        return pairs.stream()
                .filter(pair -> pair.turnsTogether() && pair.axes.stream().allMatch(pair::hasOperandAlong))
                .max(Comparator.comparingInt(pair -> pair.fetchedReads().size()))
                .or(() -> Optional.of(of(nest, dependences, indices, List.of(kept.get(kept.size() - 1))))
                        .filter(line -> line.turnsTogether() && line.fetchesEveryRead()));
    }

    /** The axes of the tile along which a value differs, as one bit for each position. */
    int varying(Expr value) {
        return dependences.of(value) & tile();
    }

    int varying(Stmt statement) {
        return dependences.of(statement) & tile();
    }

    List<Stmt.Read> fetchedReads() {
        return operands.values().stream()
                .flatMap(loop -> Operands.reads(loop.fetched()).stream())
                .toList();
    }

    boolean hasOperandAlong(int axis) {
        return fetchedReads().stream().anyMatch(read -> varying(read) == 1 << axis);
    }

    private static Reuse of(LoopNest nest, Dependences dependences, List<Var> indices, List<Integer> axes) {
        Map<Integer, Var> tile = axes.stream().collect(Collectors.toMap(axis -> axis, indices::get));
        Map<Var, Operands> operands = new LinkedHashMap<>();
        nest.loops().stream()
                .filter(LoopNest::isInnermost)
                .map(loop -> Operands.of(loop, nest.body().results(), dependences, tile))
                .filter(found -> !found.kept().isEmpty())
                .forEach(found -> operands.put(found.loop().counter(), found));
        return new Reuse(nest, dependences, axes, operands);
    }

    private int tile() {
        return axes.stream().mapToInt(axis -> 1 << axis).sum();
    }

    private boolean turnsTogether() {
        return nest.loops().stream().allMatch(loop -> varying(loop.to()) == 0);
    }

    private boolean fetchesEveryRead() {
        int reads = nest.loops().stream()
                .filter(LoopNest::isInnermost)
                .mapToInt(loop -> Operands.reads(loop.body()).size())
                .sum();
        return reads > 0 && reads == fetchedReads().size();
    }
}
