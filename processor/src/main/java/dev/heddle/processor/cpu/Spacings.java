package dev.heddle.processor.cpu;

import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.Gathering;
import dev.heddle.processor.ir.Kernel;
import dev.heddle.processor.ir.KernelForms;
import dev.heddle.processor.ir.Type;
import dev.heddle.runtime.format.Slicing;
import java.util.Objects;

/** How far apart {@link VectorRows} takes the neighbouring cells of each array and output to lie. Only channels have gaps. */
record Spacings(KernelForms forms) {
    /** The shuffles grow as its square, and processors have few for narrow cells. */
    private static final int MOST_FOR_WIDE_CELLS = 12;

    private static final int MOST_FOR_NARROW_CELLS = 4;

    int of(Array.Parameter array) {
        Array.Parameter.Part part = array.part();
        return part == null
                ? 1
                : Slicing.spacing(
                        part.describe(),
                        forms.general().arrays().stream()
                                .map(Array.Parameter::part)
                                .filter(Objects::nonNull)
                                .map(Array.Parameter.Part::describe)
                                .toList());
    }

    int ofOutputs() {
        Kernel kernel = forms.general();
        return kernel.gathering() instanceof Gathering.Stencil stencil && stencil.interleaved()
                ? kernel.body().results().size()
                : 1;
    }

    boolean areAllOne() {
        return ofOutputs() == 1 && forms.taps().stream().allMatch(tap -> of(tap.array()) == 1);
    }

    boolean suitVectors() {
        return (ofOutputs() == 1
                        || suits(
                                ofOutputs(),
                                forms.general().body().results().get(0).type()))
                && forms.taps().stream().allMatch(tap -> suits(of(tap.array()), tap.type()));
    }

    private static boolean suits(int spacing, Type type) {
        return spacing <= (type.bytes() < Integer.BYTES ? MOST_FOR_NARROW_CELLS : MOST_FOR_WIDE_CELLS);
    }
}
