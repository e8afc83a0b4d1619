package dev.heddle.processor.passes.analysis;

import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.KernelForms;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Tap;
import dev.heddle.processor.ir.Walk;
import dev.heddle.runtime.format.KernelDescriptor.Access;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Says how a kernel reads each array, which decides whether an output may overlap it and whether steps can be fused. */
public final class Accesses {
    private Accesses() {}

    /** One for each array parameter. */
    public static List<Access> of(KernelForms forms) {
        Set<Array> gathered = Walk.all(Stmt.Read.class, forms.guarded().statements()).stream()
                .map(Stmt.Read::array)
                .collect(Collectors.toSet());
        return forms.general().arrays().stream()
                .map(array -> gathered.contains(array) || array.isRest() ? Access.ANYWHERE : throughTaps(array, forms))
                .toList();
    }

    private static Access throughTaps(Array.Parameter array, KernelForms forms) {
        List<Tap> taps =
                forms.taps().stream().filter(tap -> tap.array().equals(array)).toList();
        List<Tap.Subscript> ownCell = IntStream.range(
                        0, forms.general().indices().size())
                .mapToObj(index -> new Tap.Subscript(index, 0))
                .toList();
        if (taps.isEmpty()) {
            return Access.NONE;
        }
        return taps.equals(List.of(new Tap(array, ownCell))) ? Access.OWN_CELL : Access.TAPS;
    }
}
