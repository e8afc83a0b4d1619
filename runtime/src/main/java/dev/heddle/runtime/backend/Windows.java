package dev.heddle.runtime.backend;

import dev.heddle.runtime.format.CompiledKernel;
import dev.heddle.runtime.format.FailureReport;
import dev.heddle.runtime.format.FailureReport.Subscript;
import java.util.ArrayList;
import java.util.List;

/**
 * Where a launch lies in the user's call, if it runs on windows of the arrays. A failure's message needs this.
 *
 * @param shift the true first index minus the one that the kernel is given
 * @param period at which the first index wraps, or 0
 * @param firstOutputRow the first coordinate that names row 0 of a listed scatter's outputs
 */
public record Windows(int shift, int period, List<Window> windows, int firstOutputRow) {
    public static final Windows NONE = new Windows(0, 0, List.of());

    public Windows(int shift, int period, List<Window> windows) {
        this(shift, period, windows, 0);
    }

    /** It starts at {@code origin} on an axis whose true extent is {@code length}. */
    public record Window(int array, int axis, int origin, int length) {}

    /** What Java would have thrown on the whole arrays. */
    public RuntimeException failure(CompiledKernel kernel, FailureReport local) {
        List<Integer> element = new ArrayList<>(local.element());
        if (!element.isEmpty()) {
            int first = element.get(0) + shift;
            element.set(0, period == 0 ? first : Math.floorMod(first, period));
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
