package dev.heddle.runtime.cpu.storage;

import dev.heddle.runtime.backend.Heap;
import dev.heddle.runtime.format.ElementType;
import dev.heddle.runtime.format.KernelDescriptor;
import dev.heddle.runtime.spi.cpu.Primitives;
import dev.heddle.runtime.spi.cpu.Strip;
import java.util.List;

/** Copies and fills the components of strips together. */
public final class Strips {
    private Strips() {}

    /** For cells whose number grows with the grids. */
    public static Strip bulk(List<ElementType> types, int cells) {
        Strip strip = new Strip(types.size());
        for (int component = 0; component < types.size(); component++) {
            strip.set(component, Heap.array(types.get(component), cells), 0);
        }
        return strip;
    }

    /** For a few cells. */
    public static Strip allocate(List<ElementType> types, int cells) {
        Strip strip = new Strip(types.size());
        for (int component = 0; component < types.size(); component++) {
            strip.set(component, Primitives.newArray(types.get(component), cells), 0);
        }
        return strip;
    }

    /** For native code, whose vectors then lie in one cache line each. */
    public static Strip aligned(List<ElementType> types, int cells) {
        Strip strip = new Strip(types.size());
        for (int component = 0; component < types.size(); component++) {
            ElementType type = types.get(component);
            Object array = Heap.array(type, cells + CacheLines.cells(type));
            strip.set(component, array, CacheLines.lead(type, array));
        }
        return strip;
    }

    public static void copy(Strip source, int from, Strip target, int to, int count) {
        for (int i = 0; i < source.at.length; i++) {
            System.arraycopy(source.arrays[i], source.at[i] + from, target.arrays[i], target.at[i] + to, count);
        }
    }

    public static void fillWithIdentity(KernelDescriptor kernel, Strip target, int count) {
        for (int i = 0; i < target.at.length; i++) {
            KernelDescriptor.Result result = kernel.results().get(i);
            Primitives.fill(result.type(), target.arrays[i], target.at[i], count, result.identity());
        }
    }

    /** Copies cells that lie {@code step} apart to the start of another strip. */
    public static void gather(List<ElementType> types, Strip source, int from, int step, Strip target, int count) {
        for (int i = 0; i < source.at.length; i++) {
            Primitives.copy(
                    types.get(i),
                    source.arrays[i],
                    source.at[i] + from,
                    step,
                    target.arrays[i],
                    target.at[i],
                    1,
                    count);
        }
    }

    /** Copies the first cells of a strip to places in another that lie {@code step} apart. */
    public static void spread(List<ElementType> types, Strip source, Strip target, int to, int step, int count) {
        for (int i = 0; i < source.at.length; i++) {
            Primitives.copy(
                    types.get(i), source.arrays[i], source.at[i], 1, target.arrays[i], target.at[i] + to, step, count);
        }
    }

    /** Points a strip at the cells of another from some way on, and returns it. */
    public static Strip shifted(Strip strip, int cells, Strip into) {
        for (int i = 0; i < strip.at.length; i++) {
            into.set(i, strip.arrays[i], strip.at[i] + cells);
        }
        return into;
    }
}
