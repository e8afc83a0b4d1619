package dev.heddle.it.generated;

import dev.heddle.it.support.Primitive;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;

/** The random choices behind one kernel. Its palette keeps many kernels to few types, as the vector paths need. */
final class Dice {
    private final Random random;
    private final List<Primitive> palette;

    Dice(long seed) {
        random = new Random(new SplittableRandom(seed).nextLong());
        List<Primitive> all = List.of(Primitive.values());
        palette = switch (below(5)) {
            case 0 -> List.of(oneOf(Primitive.FLOAT, Primitive.DOUBLE));
            case 1 -> List.of(oneOf(Primitive.INT, Primitive.INT, Primitive.LONG));
            case 2 -> List.of(pick(all), oneOf(Primitive.INT, Primitive.FLOAT));
            default -> all;
        };
    }

    int below(int bound) {
        return random.nextInt(bound);
    }

    int between(int least, int most) {
        return least + below(most - least + 1);
    }

    boolean percent(int chance) {
        return below(100) < chance;
    }

    <T> T pick(List<T> choices) {
        return choices.get(below(choices.size()));
    }

    @SafeVarargs
    final <T> T oneOf(T... choices) {
        return choices[below(choices.length)];
    }

    <T> List<T> shuffled(List<T> items) {
        List<T> copy = new ArrayList<>(items);
        Collections.shuffle(copy, random);
        return copy;
    }

    Primitive type() {
        return pick(palette);
    }

    Primitive number() {
        Primitive type = type();
        return type == Primitive.BOOLEAN ? Primitive.INT : type;
    }

    /** Java source for a constant of exactly this type. */
    String literal(Primitive type) {
        return literal(
                type,
                percent(30) ? type.edge(random) : percent(50) ? type.cast(between(-4, 8)) : type.ordinary(random));
    }

    static String literal(Primitive type, Object value) {
        return switch (type) {
            case BOOLEAN -> value.toString();
            case CHAR -> "((char) " + (int) (Character) value + ")";
            case BYTE, SHORT -> "((" + type + ") " + value + ")";
            case INT -> "(" + value + ")";
            case LONG -> "(" + value + "L)";
            case FLOAT -> floating("Float", ((Float) value).doubleValue(), value + "f");
            case DOUBLE -> floating("Double", (Double) value, value.toString());
        };
    }

    private static String floating(String box, double value, String digits) {
        if (Double.isFinite(value)) {
            return "(" + digits + ")";
        }
        return box + (Double.isNaN(value) ? ".NaN" : value > 0 ? ".POSITIVE_INFINITY" : ".NEGATIVE_INFINITY");
    }
}
