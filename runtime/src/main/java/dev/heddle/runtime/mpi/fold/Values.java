package dev.heddle.runtime.mpi.fold;

import dev.heddle.runtime.backend.Backend;
import dev.heddle.runtime.backend.Heap;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.format.ElementType;
import dev.heddle.runtime.format.KernelDescriptor;
import dev.heddle.runtime.host.FlatBuffer;
import dev.heddle.runtime.host.NestedArray;
import dev.heddle.runtime.mpi.grid.Rows;
import dev.heddle.runtime.spi.cpu.Primitives;
import dev.heddle.runtime.spi.cpu.Strip;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Results on the host, with an array for each component. */
final class Values {
    private final List<ElementType> types;
    private final int count;
    private final Strip strip;

    Values(List<ElementType> types, int count) {
        this.types = types;
        this.count = count;
        strip = new Strip(types.size());
        for (int component = 0; component < types.size(); component++) {
            strip.set(component, Heap.array(types.get(component), count), 0);
        }
    }

    static List<ElementType> resultTypes(KernelDescriptor kernel) {
        return kernel.results().stream().map(KernelDescriptor.Result::type).toList();
    }

    /** The cells of one view for each component. */
    static Values download(Backend local, List<View> views) {
        Values values = new Values(
                views.stream().map(View::type).toList(), (int) views.get(0).size());
        for (int component = 0; component < views.size(); component++) {
            local.download(views.get(component), NestedArray.of(values.strip.arrays[component]));
        }
        return values;
    }

    /** The length of a message with so many. */
    static long bytes(List<ElementType> types, long count) {
        return count * types.stream().mapToInt(ElementType::bytes).sum();
    }

    /** Takes the next bytes of a message. */
    static Values read(List<ElementType> types, int count, ByteBuffer bytes) {
        Values values = new Values(types, count);
        for (int component = 0; component < types.size(); component++) {
            next(bytes, types.get(component), count).get(0, values.strip.arrays[component], 0, count);
        }
        return values;
    }

    void write(Rows some, ByteBuffer bytes) {
        for (int component = 0; component < types.size(); component++) {
            next(bytes, types.get(component), some.count()).put(0, strip.arrays[component], some.from(), some.count());
        }
    }

    /** Leaves out the components whose view is null. */
    void upload(Backend local, List<? extends @Nullable View> views) {
        for (int component = 0; component < views.size(); component++) {
            View view = views.get(component);
            if (view != null) {
                local.upload(NestedArray.of(strip.arrays[component]), view);
            }
        }
    }

    Values slice(Rows some) {
        Values slice = new Values(types, some.count());
        for (int component = 0; component < types.size(); component++) {
            System.arraycopy(strip.arrays[component], some.from(), slice.strip.arrays[component], 0, some.count());
        }
        return slice;
    }

    /** Takes over each value in which {@code changed} differs from {@code original}, with all its components. */
    void takeChanges(Values original, Values changed) {
        for (int at = 0; at < count; at++) {
            boolean differs = false;
            for (int component = 0; component < types.size(); component++) {
                differs |= original.bits(component, at) != changed.bits(component, at);
            }
            for (int component = 0; differs && component < types.size(); component++) {
                Primitives.set(types.get(component), strip.arrays[component], at, changed.bits(component, at));
            }
        }
    }

    long bits(int component, int at) {
        return Primitives.get(types.get(component), strip.arrays[component], at);
    }

    List<ElementType> types() {
        return types;
    }

    int count() {
        return count;
    }

    Strip strip() {
        return strip;
    }

    private static FlatBuffer next(ByteBuffer bytes, ElementType type, int count) {
        int start = bytes.position();
        bytes.position(start + count * type.bytes());
        return FlatBuffer.over(bytes.slice(start, count * type.bytes()).order(bytes.order()), type);
    }
}
