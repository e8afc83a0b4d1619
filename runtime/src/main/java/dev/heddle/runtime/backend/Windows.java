package dev.heddle.runtime.backend;

import dev.heddle.runtime.format.CompiledKernel;
import dev.heddle.runtime.format.FailureReport;
import dev.heddle.runtime.format.FailureReport.Subscript;
import java.util.ArrayList;
import java.util.List;

/**
 * Where a launch lies in the user's call, if it runs on windows of the arrays. A failure's message needs this.
 *
 * @param firstOutputRow the first coordinate that names row 0 of a listed scatter's outputs
 */
public record Windows(List<Shift> shifts, List<Window> windows, int firstOutputRow) {
    public static final Windows NONE = new Windows(List.of(), List.of(), 0);

    /**
     * An index that the kernel is not given as it is.
     *
     * @param by the true index minus the one that is given
     * @param period at which it wraps, or 0
     */
    public record Shift(int index, int by, int period) {}

    /** It starts at {@code origin} on an axis whose true extent is {@code length}. */
    public record Window(int array, int axis, int origin, int length) {}

    /** What Java would have thrown on the whole arrays. */
    public RuntimeException failure(CompiledKernel kernel, FailureReport local) {
        List<Integer> element = new ArrayList<>(local.element());
        for (Shift shift : element.isEmpty() ? List.<Shift>of() : shifts) {
            int index = element.get(shift.index) + shift.by;
            element.set(shift.index, shift.period == 0 ? index : Math.floorMod(index, shift.period));
        }
        return kernel.failure(
                new FailureReport(local.site(), element, local.subscript().map(this::inWholeArray)));
    }

    private Subscript inWholeArray(Subscript local) {
        return windows.stream()
                .filter(window -> window.array == local.array() && window.axis == local.axis())
                .findFirst()
                .map(window -> new Subscript(local.axisCode(), local.index() + window.origin, window.length))
                .orElse(local);
    }
}
