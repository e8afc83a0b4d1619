package dev.heddle.runtime.mpi.halo;

import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.Launch;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.backend.Windows;
import dev.heddle.runtime.format.Split;
import dev.heddle.runtime.mpi.grid.Boxes;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a launch on {@linkplain Split windows} is told of them: its hidden scalars, and what a failure's message needs. */
public final class Frame {
    private final Launch whole;
    private final long[] scalars;
    private final List<Windows.Shift> shifts = new ArrayList<>();
    private final List<Windows.Window> windows = new ArrayList<>();
    private final int[] moved;

    public Frame(Launch whole) {
        this.whole = whole;
        scalars = whole.scalars().clone();
        moved = new int[whole.space().rank()];
    }

    /**
     * Sets the common origin of an index.
     *
     * @param period at which it wraps within the windows, or 0
     */
    public void setOrigin(Split.Cut cut, int origin, int period) {
        cut.origin().ifPresent(scalar -> scalars[scalar] = origin);
        cut.period().ifPresent(scalar -> scalars[scalar] = period);
        if (!cut.pinned()) {
            moved[cut.index()] = origin;
            shifts.add(new Windows.Shift(cut.index(), origin, period));
        }
    }

    public void setWindow(Split.Band band, int origin, int extent) {
        int length = whole.arrays().get(band.array()).extent(band.axis());
        band.origin().ifPresent(scalar -> scalars[scalar] = origin);
        band.hiddenRows().ifPresent(scalar -> scalars[scalar] = (long) length - extent);
        windows.add(new Windows.Window(band.array(), band.axis(), origin, length));
    }

    /** The true index minus the one that the kernel is given. */
    public int shift(int index) {
        return moved[index];
    }

    /** Some elements, as the kernel is to number them. */
    public Box shifted(Box box) {
        return Boxes.of(box.rank(), index -> box.lower(index) - moved[index], index -> box.upper(index) - moved[index]);
    }

    /** The axes of the outputs must count their indices as the kernel does. */
    public Launch launch(List<View> arrays, List<@Nullable View> outputs, Box elements) {
        return new Launch(whole.kernel(), arrays, scalars, outputs, shifted(elements), new Windows(shifts, windows, 0));
    }
}
