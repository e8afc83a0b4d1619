package dev.heddle.processor.passes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Kernel;
import dev.heddle.processor.ir.tools.Evaluator;
import dev.heddle.processor.passes.footprint.Footprints;
import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.CellsRead;
import dev.heddle.runtime.backend.Span;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.format.ElementType;
import dev.heddle.runtime.format.KernelDescriptor;
import dev.heddle.runtime.format.Split;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Footprints as the runtime evaluates them, for kernels of {@code x}, the scalars {@code a} and {@code b}, and arrays. */
class FootprintTest {
    private static final int LENGTH = 100;
    private static final int ARRAYS = 12;
    private static final int[] NUMBERS = {
        0, 1, -1, 2, 3, -4, 7, 31, LENGTH, 1 << 30, Integer.MAX_VALUE - 3, Integer.MAX_VALUE, Integer.MIN_VALUE
    };

    private final Random random = new Random(1);

    /** With x from 10 to 19, a = 3 and b = -2. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            s = u0[x + b];                                                         |  8 |  17 |  -2 |  -2
            s = u0[2 * x + 1];                                                     | 21 |  39 |   2 |  29
            s = u0[x / 2];                                                         |  5 |   9 | -14 |  -1
            s = u0[u0.length - 1 - x];                                             | 80 |  89 |  61 |  79
            s = u0[(x - 1 + u0.length) % u0.length];                               |  9 |  18 | -10 |   8
            s = u0[x + (u1[x] & 3)];                                               | 10 |  22 |   0 |   3
            s = u0[Math.min(x + a, u0.length - 1)];                                | 13 |  22 |   3 |   3
            s = u0[x + b < 0 ? 0 : x + b];                                         |  8 |  17 |  -2 |  -2
            s = u0[(int) (x * 1.5f + 0.25)];                                       | 15 |  28 |  -4 |  18
            s = u0[x + (int) Math.ceil(a * 0.7) + (int) Math.round(b / 4.0)];      | 12 |  22 |   2 |   3
            for (int d = -a; d <= a; d++) s += u0[x + d];                          |  7 |  22 |  -3 |   3
            for (int i = x + a; i > x + b; i--) s += u0[i];                        |  9 |  22 |  -1 |   3
            for (int k = 0; k < u1.length; k += a) s += u0[k];                     |  0 |  99 | -19 |  89
            for (int i = 0; i < a; i++) for (int j = i; j < a; j++) s += u0[x + j];| 10 |  21 |   0 |   2
            """)
    void commonSubscriptsHaveTightBounds(String body, int first, int last, int before, int after) {
        Kernel kernel = kernel(body);
        CellsRead cells = cells(describe(kernel), 10, 20, 3, -2);
        Span subscripts = cells.subscripts(0, 0);
        Span offsets = cells.offsets(0, 0, 0);
        assertThat(new long[] {subscripts.min(), subscripts.max(), offsets.min(), offsets.max()})
                .containsExactly(first, last, before, after);
    }

    @Test
    void everyReadOfARandomKernelIsInItsFootprint() {
        int bounded = 0;
        for (int trial = 0; trial < 40; trial++) {
            String body = IntStream.range(0, ARRAYS)
                    .mapToObj(array ->
                            "{ int p = x, q = a; " + statement(array, List.of("x", "x", "a", "b", "p", "q"), 3) + "}\n")
                    .collect(Collectors.joining());
            Kernel kernel = kernel(body);
            KernelDescriptor descriptor = describe(kernel);
            for (int call = 0; call < 40; call++) {
                bounded += check(kernel, descriptor, body);
            }
        }
        assertThat(bounded).as("reads whose footprint is not everything").isGreaterThan(5000);
    }

    private int check(Kernel kernel, KernelDescriptor descriptor, String body) {
        int from = Math.min(number(), Integer.MAX_VALUE - 4);
        int to = from + 1 + random.nextInt(4);
        int a = number();
        int b = number();
        CellsRead cells = cells(descriptor, from, to, a, b);
        int bounded = 0;
        for (int array = 0; array < ARRAYS; array++) {
            bounded += cells.subscripts(array, 0).width() < Integer.MAX_VALUE ? 1 : 0;
        }
        List<Span> offsets = IntStream.range(0, ARRAYS)
                .mapToObj(array -> cells.offsets(array, 0, 0))
                .toList();
        for (int x = from; x < to; x++) {
            for (long[] read : reads(kernel, x, a, b)) {
                int array = (int) read[0];
                if (!holds(cells.subscripts(array, 0), read[1]) || !holds(offsets.get(array), read[1] - x)) {
                    throw new AssertionError("u" + array + "[" + read[1] + "] at " + List.of(x, a, b) + " is not in "
                            + cells.subscripts(array, 0) + " or " + offsets.get(array) + ":\n" + body);
                }
            }
        }
        return bounded;
    }

    private static boolean holds(Span span, long value) {
        return value >= span.min() && value <= span.max() && (value - span.min()) % Math.max(1, span.step()) == 0;
    }

    /** The array and subscript of each read that the written body makes, until it fails or has run for long. */
    private static List<long[]> reads(Kernel kernel, int x, int a, int b) {
        List<long[]> reads = new ArrayList<>();
        Evaluator element = new Evaluator(3000) {
            @Override
            protected Const input(Expr length) {
                return Const.of(LENGTH);
            }

            @Override
            protected Const cell(Array.Parameter array, List<Const> subscripts) {
                reads.add(new long[] {array.position(), subscripts.get(0).asInt()});
                return Const.of(subscripts.get(0).asInt() * 0x9E3779B9);
            }
        };
        element.set(kernel.indices().get(0), Const.of(x));
        element.set(kernel.scalars().get(0), Const.of(a));
        element.set(kernel.scalars().get(1), Const.of(b));
        try {
            element.run(kernel.body());
        } catch (Evaluator.FailedException | Evaluator.TooLongException e) {
            return reads;
        }
        return reads;
    }

    private String statement(int array, List<String> names, int depth) {
        String read = "s += u" + array + "[" + value(names, 2) + "];";
        if (depth == 0) {
            return read;
        }
        String counter = "i" + depth;
        List<String> inLoop = new ArrayList<>(names);
        inLoop.addAll(List.of(counter, counter, counter));
        return switch (random.nextInt(6)) {
            case 0 -> "if (" + condition(names) + ") {" + statement(array, names, depth - 1) + "}" + read;
            case 1 -> "if (" + condition(names) + ") p = " + value(names, 1) + ";" + statement(array, names, depth - 1);
            case 2 -> "q += " + value(names, 0) + ";" + statement(array, names, depth - 1);
            default ->
                "for (int " + counter + " = " + value(names, 1) + ", n" + depth + " = 0; " + counter
                        + pick(" < ", " <= ", " > ", " >= ")
                        + value(names, 1) + " && n" + depth + "++ < 4 + (s & 1); " + counter
                        + pick("++", "--", " += b", " -= a", " *= 2", " >>= 1") + ") {"
                        + pick("", "", "if (" + condition(inLoop) + ") " + pick("break;", "continue;"))
                        + statement(array, inLoop, depth - 1) + "}" + read;
        };
    }

    private String condition(List<String> names) {
        String comparison = pick(names.toArray(String[]::new))
                + pick(" < ", " <= ", " > ", " >= ", " == ", " != ")
                + value(names, 1);
        return random.nextInt(4) == 0 ? comparison + pick(" && ", " || ") + condition(names) : comparison;
    }

    private String value(List<String> names, int depth) {
        if (depth == 0 || random.nextInt(5) == 0) {
            return random.nextInt(4) > 0
                    ? pick(names.toArray(String[]::new))
                    : pick("1", "2", "5", "(-3)", "u0.length", "(s & 3)");
        }
        String left = value(names, depth - 1);
        String right = value(names, depth - 1);
        return switch (random.nextInt(9)) {
            case 5 ->
                "((int) " + pick("", "Math.floor", "Math.ceil", "Math.round", "-") + "("
                        + pick("0.3f", "1e38f", "-2.5", "1.0f") + " * " + left + pick(" + ", " - ", " * ", " / ")
                        + right + "))";
            case 0 -> "Math." + pick("min(", "max(") + left + ", " + right + ")";
            case 1 -> "(" + condition(names) + " ? " + left + " : " + right + ")";
            case 2 -> pick("Math.abs(", "(-", "(~", "((byte) ") + left + ")";
            case 3 -> "(" + left + pick(" / ", " % ") + pick("2", "(-3)", "(b == 0 ? 1 : b)", "(x == 0 ? 1 : x)") + ")";
            case 4 -> "(" + left + pick(" * ", " & ", " << ", " >> ", " >>> ") + right + ")";
            default -> "(" + left + pick(" + ", " - ") + right + ")";
        };
    }

    private String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }

    private int number() {
        return random.nextInt(3) > 0 ? random.nextInt(-6, 7) : NUMBERS[random.nextInt(NUMBERS.length)];
    }

    private static Kernel kernel(String body) {
        String arrays = IntStream.range(0, ARRAYS)
                .mapToObj(array -> "@Boundary(Edge.WRAP) int[] u" + array + ", ")
                .collect(Collectors.joining());
        return Source.lower("@Stencil static int k(" + arrays + "int a, int b, @Index int x) { int s = 0; " + body
                + " return s; }");
    }

    /** With nothing but what a footprint needs. */
    private static KernelDescriptor describe(Kernel kernel) {
        KernelDescriptor.Scalar scalar = new KernelDescriptor.Scalar("", ElementType.INT, false, false);
        Split split = new Split(List.of(), List.of(), Split.Hazard.NONE);
        return new KernelDescriptor(
                "",
                "",
                null,
                null,
                null,
                null,
                List.of(scalar, scalar),
                null,
                Optional.empty(),
                null,
                null,
                Footprints.of(Passes.run(kernel)),
                null,
                split,
                null,
                null,
                null,
                null);
    }

    private static CellsRead cells(KernelDescriptor kernel, int from, int to, int a, int b) {
        List<View> arrays = IntStream.range(0, ARRAYS)
                .mapToObj(array -> View.dense(null, LENGTH))
                .toList();
        return new CellsRead(kernel, arrays, new long[] {a, b}, new Box(new int[] {from}, new int[] {to}), 1);
    }
}
