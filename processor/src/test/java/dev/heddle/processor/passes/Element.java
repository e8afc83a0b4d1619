package dev.heddle.processor.passes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.annotations.Edge;
import dev.heddle.processor.ir.Arithmetic;
import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Kernel;
import dev.heddle.processor.ir.KernelForms;
import dev.heddle.processor.ir.Tap;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.ir.tools.Evaluator;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** Evaluates a kernel at one element of made-up arrays, whose edges throw or clamp. */
final class Element extends Evaluator {
    private static final int EXTENT = 7;
    private static final int[] SCALARS = {0, 3, -1, EXTENT, Integer.MAX_VALUE, Integer.MIN_VALUE};

    private final List<Var> indices;

    private Element(Kernel kernel, Random random) {
        super(1_000_000);
        indices = kernel.indices();
        // A region may reach beyond the arrays.
        indices.forEach(index -> set(index, Const.of(random.nextInt(-1, EXTENT + 1))));
        for (Var scalar : kernel.scalars()) {
            set(scalar, Arithmetic.cast(scalar.type(), Const.of(SCALARS[random.nextInt(SCALARS.length)])));
        }
    }

    /** Each optimised form gives the written one's results, or meets the same failure. */
    static void assertFormsAgree(KernelForms forms) {
        Random random = new Random(1);
        for (int trial = 0; trial < 150; trial++) {
            Element element = new Element(forms.written(), random);
            Object expected = element.outcome(forms.written().body());
            assertThat(element.outcome(forms.general().body())).as("general").isEqualTo(expected);
            assertThat(element.outcome(forms.guarded())).as("guarded").isEqualTo(expected);
            if (forms.taps().stream().allMatch(element::isReadable)) {
                assertThat(element.outcome(forms.interior())).as("interior").isEqualTo(expected);
            }
        }
    }

    private Object outcome(Body body) {
        try {
            return run(body);
        } catch (FailedException e) {
            return e.failure();
        }
    }

    @Override
    protected Const input(Expr leaf) {
        if (leaf instanceof Tap tap) {
            return Objects.requireNonNullElse(cell(tap), Arithmetic.cast(tap.type(), Const.of(-99)));
        }
        return Const.of(EXTENT);
    }

    @Override
    protected boolean isReadable(Tap tap) {
        return cell(tap) != null;
    }

    private @Nullable Const cell(Tap tap) {
        return cell(
                tap.array(),
                tap.subscripts().stream()
                        .map(subscript ->
                                Const.of(value(indices.get(subscript.index())).asInt() + subscript.offset()))
                        .toList());
    }

    @Override
    protected @Nullable Const cell(Array.Parameter array, List<Const> subscripts) {
        long seed = array.position();
        for (int axis = 0; axis < array.rank(); axis++) {
            int subscript = subscripts.get(axis).asInt();
            int clamped = Math.max(0, Math.min(subscript, EXTENT - 1));
            if (clamped != subscript && array.edges().get(axis).areBoth(Edge.THROW)) {
                return null;
            }
            seed = seed * EXTENT + clamped;
        }
        return Arithmetic.cast(array.type(), Const.of(new SplittableRandom(seed).nextDouble(-3, 3)));
    }
}
