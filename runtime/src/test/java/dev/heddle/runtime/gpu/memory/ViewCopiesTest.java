package dev.heddle.runtime.gpu.memory;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.format.ElementType;
import dev.heddle.runtime.gpu.graph.ReplayTally;
import dev.heddle.runtime.gpu.order.Timeline;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ViewCopiesTest {
    private final HeapContext context = new HeapContext(1 << 30, 1 << 30);
    private final DeviceMemory memory = new DeviceMemory("heap:0", context);
    private final Timeline queue = new Timeline(context, new ReplayTally());
    private final Temporaries temporaries = new Temporaries(memory, queue);
    private final ViewCopies copies = new ViewCopies(queue, memory);
    private final Random random = new Random(3);

    @Test
    void copiesAndFillsTouchExactlyTheCellsOfAnyView() {
        for (int round = 0; round < 500; round++) {
            ElementType type = List.of(ElementType.values()).get(random.nextInt(ElementType.values().length));
            int[] shape = random.ints(1 + random.nextInt(4), 1, 5).toArray();
            View source = randomView(type, shape);
            View target = randomView(type, shape);
            byte[] expected = bytes(target).clone();
            for (int cell = 0; cell < target.size(); cell++) {
                System.arraycopy(bytes(source), address(source, cell), expected, address(target, cell), type.bytes());
            }
            copies.copy(source, target);
            assertThat(bytes(target)).isEqualTo(expected);

            byte[] value = {8, 7, 6, 5, 4, 3, 2, 1};
            for (int cell = 0; cell < target.size(); cell++) {
                System.arraycopy(value, 0, expected, address(target, cell), type.bytes());
            }
            copies.fill(target, 0x0102030405060708L);
            assertThat(bytes(target)).isEqualTo(expected);
        }
    }

    @Test
    void interleavedViewsOfOneStorageAreCopied() {
        View all = View.dense(temporaries.storage(ElementType.BYTE, 8), 8);
        System.arraycopy(new byte[] {1, 2, 3, 4, 5, 6, 7, 8}, 0, bytes(all), 0, 8);
        copies.copy(all.slice(0, 0, 8, 2), all.slice(0, 1, 8, 2));
        assertThat(bytes(all)).startsWith(1, 1, 3, 3, 5, 5, 7, 7);
    }

    @Test
    void aFaceOfACubeIsOneCall() {
        View first = View.dense(temporaries.storage(ElementType.FLOAT, 8000), 20, 20, 20);
        View second = View.dense(temporaries.storage(ElementType.FLOAT, 8000), 20, 20, 20);
        for (int axis = 0; axis < 3; axis++) {
            copies.copy(first.slice(axis, 0, 1, 1), second.slice(axis, 0, 1, 1));
        }
        assertThat(context.operations).isEqualTo(3);
    }

    private View randomView(ElementType type, int[] shape) {
        int last = shape.length - 1;
        int swapped = random.nextInt(shape.length);
        int[] steps = random.ints(shape.length, 1, 3).toArray();
        int[] margins = random.ints(shape.length, 0, 2).toArray();
        int[] whole = new int[shape.length];
        Arrays.setAll(whole, axis -> {
            int shown = axis == last ? swapped : axis == swapped ? last : axis;
            return margins[shown] + shape[shown] * steps[shown];
        });
        View view = View.dense(temporaries.storage(type, Arrays.stream(whole).reduce(1, (a, b) -> a * b)), whole)
                .swapAxes(swapped, last);
        random.nextBytes(bytes(view));
        for (int axis = 0; axis < shape.length; axis++) {
            view = view.slice(axis, margins[axis], view.extent(axis), steps[axis]);
        }
        return view;
    }

    private byte[] bytes(View view) {
        return context.bytes(GpuStorage.of(view).buffer());
    }

    private static int address(View view, int cell) {
        long number = view.offset();
        int rest = cell;
        for (int axis = view.rank() - 1; axis >= 0; axis--) {
            number += rest % view.extent(axis) * view.stride(axis);
            rest /= view.extent(axis);
        }
        return (int) number * view.type().bytes();
    }
}
