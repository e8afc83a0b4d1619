package dev.heddle.processor.gpu.tile;

import dev.heddle.processor.gpu.thread.Vectors;
import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.Tap;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Shares the taps of an aligned patch out among vectors. A tap that is alone in its vector is left to a single load.
 *
 * @param own by row, the taps in the patch's own columns
 * @param beside the taps of each vector to their left or right
 */
record RowVectors(Map<Row, List<Tap>> own, List<List<Tap>> beside) {
    record Row(Array.Parameter array, List<Tap.Subscript> outer) {
        static Row of(Tap tap) {
            return new Row(tap.array(), tap.subscripts().subList(0, tap.array().rank() - 1));
        }
    }

    /** Narrow cells beside the patch stay single, since few of a vector's many are ever needed. */
    static RowVectors of(Set<Tap> taps, int width, Halo halo) {
        Map<Integer, Map<Row, List<Tap>>> vectors = new TreeMap<>();
        for (Tap tap : taps) {
            int distance = Math.floorDiv(column(tap), width);
            if (Vectors.isWorthwhile(tap.type(), width)
                    && (distance == 0 || (halo == Halo.VECTORS && tap.type().bytes() >= Integer.BYTES))) {
                vectors.computeIfAbsent(distance, unused -> new LinkedHashMap<>())
                        .computeIfAbsent(Row.of(tap), unused -> new ArrayList<>())
                        .add(tap);
            }
        }
        vectors.values().forEach(rows -> rows.values().removeIf(held -> held.size() < 2));
        Map<Row, List<Tap>> own = Objects.requireNonNullElse(vectors.remove(0), Map.of());
        return new RowVectors(
                own,
                vectors.values().stream()
                        .flatMap(rows -> rows.values().stream())
                        .toList());
    }

    /** The tap's offset along its row. */
    static int column(Tap tap) {
        return tap.subscripts().get(tap.array().rank() - 1).offset();
    }

    /** The taps of each vector. */
    Stream<List<Tap>> all() {
        return Stream.concat(own.values().stream(), beside.stream());
    }

    int count() {
        return own.size() + beside.size();
    }

    boolean holds(Tap tap) {
        for (List<Tap> held : beside) {
            if (held.contains(tap)) {
                return true;
            }
        }
        return own.getOrDefault(Row.of(tap), List.of()).contains(tap);
    }
}
