package dev.heddle.runtime.cpu;

import dev.heddle.runtime.format.ElementType;
import dev.heddle.runtime.format.KernelDescriptor;
import dev.heddle.runtime.spi.cpu.Primitives;
import dev.heddle.runtime.spi.cpu.Strip;
import java.util.List;

/** Copies and fills the components of strips together. */
final class Strips {
    private Strips() {}

    static Strip allocate(List<ElementType> types, int cells) {
        Strip strip = new Strip(types.size());
        for (int component = 0; component < types.size(); component++) {
            strip.set(component, Primitives.newArray(types.get(component), cells), 0);
        }
        return strip;
    }

    static void copy(Strip source, int from, Strip target, int to, int count) {
        for (int i = 0; i < source.at.length; i++) {
            System.arraycopy(source.arrays[i], source.at[i] + from, target.arrays[i], target.at[i] + to, count);
        }
    }

    static void fillWithIdentity(KernelDescriptor kernel, Strip target, int count) {
        for (int i = 0; i < target.at.length; i++) {
            KernelDescriptor.Result result = kernel.results().get(i);
            Primitives.fill(result.type(), target.arrays[i], target.at[i], count, result.identity());
        }
    }
}
