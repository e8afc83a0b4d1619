package dev.heddle.it.generated;

import dev.heddle.annotations.Edge;
import dev.heddle.it.generated.Plan.Parameter;
import dev.heddle.it.generated.Plan.Role;
import dev.heddle.it.generated.Usage.Extent;
import dev.heddle.it.support.Primitive;
import java.util.ArrayList;
import java.util.List;

/** The idioms that differ in where they read. Each writes statements, and returns the variable that holds their value. */
final class ReadIdioms {
    private ReadIdioms() {}

    /** A neighbour's cell. */
    static String tap(Sketch sketch, Parameter array, int reach) {
        return tap(sketch, array, reach, sketch.rank);
    }

    static String neighbours(Sketch sketch) {
        return sketch.write("T $r = #0;\n...", weighted(sketch, sketch.rank));
    }

    /** Reads the cells before along one axis, as a sweep of one row at a time does. */
    static String rowBefore(Sketch sketch) {
        Dice dice = sketch.dice;
        int swept = dice.below(sketch.rank);
        String step = dice.oneOf(" - 1", " - 1", " + 1", " - 2", " + " + sketch.scalar(Primitive.INT, Role.OFFSET));
        String sum = sketch.listOf(dice.between(1, 3), " + ", term -> {
            List<String> at = sketch.subscripts(
                    axis -> axis == swept ? Plan.index(axis) + step : shifted(axis, dice.between(-1, 1)));
            return sketch.weight() + " * " + sketch.readAnywhere(sketch.field(), at);
        });
        return sketch.write("T $r = #0#1;\n...", sum, dice.percent(50) ? " + #V" : "");
    }

    /** The last index is a channel, as in an image of interleaved colours. */
    static String channels(Sketch sketch) {
        Dice dice = sketch.dice;
        int last = sketch.rank - 1;
        Parameter image = sketch.field();
        String channel = Plan.index(last);
        String count = image.length(last);
        String blur = weighted(sketch, last);
        String value =
                switch (dice.below(10)) {
                    case 0 -> channel + " == 3 ? #V : " + blur;
                    case 1 ->
                        "(" + blur + ") * " + sketch.declare("static final T[] $r = {3, 5, -2, 1};") + "[" + channel
                                + "]";
                    case 2 -> blur + " + " + sketch.read(sketch.array(List.of(last)), List.of(channel));
                    case 3 -> blur + " - " + sketch.read(image, sketch.indicesWith(last, count + " - 1 - " + channel));
                    case 4 -> blur + " - " + sketch.read(image, sketch.indicesWith(last, "0")) + " + #X";
                    case 5 -> blur + " + " + tap(sketch, image, 1);
                    case 6 ->
                        "(" + blur + ") * "
                                + sketch.read(
                                        sketch.array(Plan.axes(last)),
                                        sketch.indices().subList(0, last));
                    default -> blur;
                };
        return sketch.write("T $r = #0;\n...", value);
    }

    /** Only an argument has the channels, as in a conversion to grey. */
    static String mixedChannels(Sketch sketch) {
        int count = sketch.dice.between(1, 4);
        List<Integer> axes = new ArrayList<>(Plan.axes(sketch.rank));
        axes.add(sketch.axis(Extent.among(count)));
        List<Integer> last = axes.subList(Math.max(0, axes.size() - 4), axes.size());
        Parameter image = sketch.array(last);
        String sum = sketch.listOf(count, " + ", channel -> {
            List<String> at = last.stream()
                    .map(axis -> axis < sketch.rank ? Plan.index(axis) : String.valueOf(channel))
                    .toList();
            return sketch.weight() + " * " + sketch.read(image, at);
        });
        return sketch.write("T $r = #0;\n...", sum);
    }

    static String argumentOffsets(Sketch sketch) {
        Dice dice = sketch.dice;
        String first = sketch.scalar(Primitive.INT, Role.OFFSET);
        String second = sketch.scalar(Primitive.INT, dice.oneOf(Role.OFFSET, Role.COUNT));
        String sum = sketch.listOf(dice.between(1, 4), " + ", term -> {
            int moved = sketch.someAxis();
            List<String> at = sketch.subscripts(axis -> axis == moved || dice.percent(25)
                    ? Plan.index(axis)
                            + dice.oneOf(" + ", " - ")
                            + dice.oneOf(first, first, second, "2 * " + second, first + " + 1", first + " - " + second)
                    : shifted(axis, dice.oneOf(0, 0, 0, 1, -1)));
            return (dice.percent(30) ? "#U" : sketch.weight()) + " * " + sketch.readAnywhere(sketch.field(), at);
        });
        return sketch.write("T $r = #0;\n...", sum);
    }

    /** A window whose radius is an argument, or follows from the length of its weights. */
    static String argumentRadius(Sketch sketch) {
        Dice dice = sketch.dice;
        boolean given = dice.percent(50);
        Parameter weights = sketch.array(List.of(sketch.axis(given ? Extent.among(11, 16) : Extent.among(1, 3, 5, 7))));
        int inner = sketch.someAxis();
        int outer = sketch.rank > 1 && dice.percent(40) ? (inner + dice.between(1, sketch.rank - 1)) % sketch.rank : -1;
        List<String> at =
                sketch.subscripts(axis -> Plan.index(axis) + (axis == inner ? " + $k" : axis == outer ? " - $j" : ""));
        String loop = """
                for (int $k = -$radius; $k <= $radius; $k++) {
                    ...
                    $r += #1 * #2;
                }
                """;
        return sketch.write(
                "int $radius = #0;\nT $r = 0;\n"
                        + (outer < 0 ? loop : "for (int $j = -$radius / 2; $j <= $radius / 2; $j++) {\n" + loop + "}"),
                given ? "#N" : weights.length(0) + " / 2",
                sketch.read(weights, List.of(dice.oneOf("$k + $radius", "$k + $radius", "Math.abs($k)"))),
                sketch.readAnywhere(sketch.field(), at));
    }

    /** From a grid that is finer or coarser, as in a multigrid cycle. */
    static String resampled(Sketch sketch) {
        Dice dice = sketch.dice;
        int factor = dice.oneOf(2, 2, 2, 3, 4);
        boolean finer = dice.percent(50);
        int only = sketch.rank > 2 || dice.percent(30) ? sketch.someAxis() : -1;
        List<Integer> axes = Plan.axes(sketch.rank).stream()
                .map(axis -> only >= 0 && axis != only
                        ? axis
                        : sketch.axis((random, earlier) ->
                                finer ? factor * (earlier[axis] - 1) + 1 : (earlier[axis] - 1) / factor + 1))
                .toList();
        Parameter grid = sketch.array(sketch.cellType(), sketch.edge(), axes);
        String sum = sketch.listOf(dice.between(1, 4), " + ", term -> {
            List<String> at = sketch.subscripts(axis -> {
                String index = Plan.index(axis);
                String offset = term == 0 ? "" : dice.oneOf("", " + 1", " - 1");
                if (axes.get(axis) == axis) {
                    return index;
                } else if (finer) {
                    return factor + " * " + index + offset;
                }
                String divided = factor != 3 && dice.percent(30) ? " >> " + factor / 2 : " / " + factor;
                return offset.isEmpty() ? "(" + index + divided + ")" : "((" + index + offset + ")" + divided + ")";
            });
            return sketch.weight() + " * " + (term == 0 ? sketch.read(grid, at) : sketch.readAnywhere(grid, at));
        });
        return sketch.write("T $r = #0;\n...", sum);
    }

    /** Flipped, periodic, sheared, transposed and at a stride from an argument. */
    static String permuted(Sketch sketch) {
        Dice dice = sketch.dice;
        Parameter field = sketch.field();
        String stride = sketch.scalar(Primitive.INT, Role.DIVISOR);
        String sum = sketch.listOf(dice.between(1, 3), " - ", term -> {
            int axis = sketch.someAxis();
            String index = Plan.index(axis);
            String length = field.length(axis);
            if (dice.percent(55)) {
                String inside = dice.oneOf(
                        length + " - 1 - " + index,
                        index + " % " + dice.oneOf("2", "3", "16", stride),
                        index + " / " + stride,
                        "(" + index + " + " + stride + ") % " + length,
                        "(" + index + " & ~1)");
                return sketch.read(field, sketch.indicesWith(axis, inside));
            }
            if (dice.percent(25)) {
                List<Integer> axes = dice.shuffled(Plan.axes(sketch.rank));
                return sketch.read(
                        sketch.array(axes), axes.stream().map(Plan::index).toList());
            }
            List<String> at = sketch.indicesWith(
                    axis,
                    dice.oneOf(
                            "(" + index + " ^ " + dice.oneOf("1", stride) + ")",
                            stride + " * " + index,
                            index + " + " + sketch.index(),
                            length + " - 2 * " + index,
                            index + " * 0x10000000"));
            return sketch.readAnywhere(field, at);
        });
        return sketch.write("T $r = #0;\n...", sum);
    }

    static String redBlack(Sketch sketch) {
        return sketch.write(
                """
                if ((#0 + #N) #1) #return #2;
                ...
                T $r = #3;
                """,
                String.join(" + ", sketch.indices()),
                sketch.dice.oneOf("% 2 != 0", "% 2 == 0", "% 3 == 1"),
                sketch.read(sketch.field(), sketch.indices()),
                weighted(sketch, sketch.rank));
    }

    /** At subscripts that are data: a look-up, a warp, and a chain of links. */
    static String gather(Sketch sketch) {
        Dice dice = sketch.dice;
        switch (dice.below(3)) {
            case 0 -> {
                Parameter list = sketch.array(List.of(sketch.axis(Extent.among(256))));
                return sketch.write("int $at = #I & 0xFF;\n...\nT $r = #0;", sketch.read(list, List.of("$at")));
            }
            case 1 -> {
                Parameter source = dice.percent(50)
                        ? sketch.field()
                        : sketch.array(dice.type(), sketch.edge(), Plan.axes(sketch.rank));
                int moved = sketch.someAxis();
                List<String> at = sketch.subscripts(axis -> axis == moved
                        ? dice.oneOf("$by", Plan.index(axis) + " + $by")
                        : Plan.index(axis) + dice.oneOf("", " - $by / 4"));
                return sketch.write("int $by = #I;\n...\nT $r = #0;", sketch.readAnywhere(source, at));
            }
            default -> {
                int nodes = sketch.axis(Extent.among(1, 5, 16, 37));
                Parameter links = sketch.array(Primitive.INT, Edge.THROW, List.of(nodes));
                Parameter values = sketch.array(sketch.cellType(), Edge.THROW, List.of(nodes));
                return sketch.write("""
                        T $r = 0;
                        for (int $at = #I, $k = 0; $k < 4 && $at >= 0 && $at < #0.length; $at = #0[$at], $k++) {
                            ...
                            $r += #1;
                        }
                        """, links.name(), sketch.read(values, List.of("$at")));
            }
        }
    }

    /** A constant table, at subscripts that are the same in all elements and that are not. */
    static String table(Sketch sketch) {
        Dice dice = sketch.dice;
        Primitive cell = dice.type();
        int length = dice.oneOf(2, 3, 9, 16, 17, 40);
        String rows = sketch.listOf(2, ", ", row -> "{" + sketch.listOf(length, ", ", i -> dice.literal(cell)) + "}");
        String table = sketch.declare("static final #0[][] $r = {#1};", cell, rows);
        String sum = sketch.listOf(dice.between(1, 3), " + ", term -> {
            String row = dice.oneOf("0", "1", "#X & 1", "#N % 2", "#C ? 1 : 0");
            String column = dice.oneOf("Math.floorMod(#I, " + length + ")", "#X % " + length, "$k % " + length);
            return sketch.widened(table + "[" + row + "][" + column + "]", cell);
        });
        return sketch.write("""
                T $r = #V;
                for (int $k = #0; $k < 3; $k++) {
                    ...
                    $r += #1;
                }
                """, dice.oneOf("2", "0", "#N - 2"), sum);
    }

    /** A sum of taps along the first few axes. */
    private static String weighted(Sketch sketch, int axes) {
        int reach = sketch.dice.oneOf(1, 1, 2);
        return sketch.listOf(
                sketch.dice.between(2, 6),
                " + ",
                term -> sketch.weight() + " * " + tap(sketch, sketch.field(), reach, axes));
    }

    private static String tap(Sketch sketch, Parameter array, int reach, int axes) {
        return sketch.readAnywhere(
                array, sketch.subscripts(axis -> shifted(axis, axis < axes ? sketch.dice.between(-reach, reach) : 0)));
    }

    private static String shifted(int axis, int offset) {
        return Plan.index(axis) + (offset == 0 ? "" : offset > 0 ? " + " + offset : " - " + -offset);
    }
}
