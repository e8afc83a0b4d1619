package dev.heddle.it.gpu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.annotations.Step;
import dev.heddle.it.support.Cells;
import dev.heddle.it.support.Forcing;
import dev.heddle.it.support.Layout;
import dev.heddle.it.support.Primitive;
import dev.heddle.it.support.Reflection;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import dev.heddle.runtime.Region;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;

/** Steps of a kernel of {@link Steppers} on random arrays, to hold a GPU against its method. */
final class StepsCase {
    private static final int FIRST_STEP = -3;
    private static final int VECTOR_BYTES = 16;

    private final Method method;
    private final int[] shape;
    private int steps = 1;
    private Layout layout = Layout.WHOLE;
    private boolean inAlignedSlice;
    private Optional<Region> region = Optional.empty();

    StepsCase(String kernel, int... shape) {
        this.method = Reflection.method(Steppers.class, kernel);
        this.shape = shape;
    }

    StepsCase steps(int count) {
        steps = count;
        return this;
    }

    StepsCase in(Layout views) {
        layout = views;
        return this;
    }

    /** In the middle of longer rows, which hold whole vectors of any type. */
    StepsCase inAlignedSlice() {
        inAlignedSlice = true;
        return this;
    }

    /** Leaves out so many cells at the start and at the end of every axis. */
    StepsCase inset(int before, int after) {
        int[] lower = new int[shape.length];
        Arrays.fill(lower, before);
        region = Optional.of(Region.between(
                lower, Arrays.stream(shape).map(extent -> extent - after).toArray()));
        return this;
    }

    /** Forces each strategy in turn, which the call must then use. */
    void check(Device gpu, String... strategies) {
        List<Object> expected = arrays();
        PlainSteppers plain = new PlainSteppers(method, shape, region.orElse(Region.of(shape)));
        IntStream.range(FIRST_STEP, FIRST_STEP + steps).forEach(step -> plain.step(expected, step));
        for (String strategy : strategies) {
            Set<String> used = Forcing.used(strategy, () -> {
                List<Layout.Placed> grids = run(gpu);
                for (int i = 0; i < grids.size(); i++) {
                    try (Layout.Placed grid = grids.get(i)) {
                        grid.assertHolds(expected.get(i), this + ", array " + i);
                    }
                }
            });
            assertThat(used).as("the strategies of %s", this).contains(strategy);
        }
    }

    /** An array of lower rank follows the last axes. */
    private List<Object> arrays() {
        Random random = new Random(Arrays.hashCode(shape));
        List<Object> arrays = new ArrayList<>();
        for (Class<?> type : method.getParameterTypes()) {
            if (type.isArray()) {
                int rank = type.getName().lastIndexOf('[') + 1;
                int[] extents = Arrays.copyOfRange(shape, shape.length - rank, shape.length);
                arrays.add(Cells.random(Primitive.of(type), extents, random));
            }
        }
        return arrays;
    }

    private List<Layout.Placed> run(Device device) {
        List<Layout.Placed> grids = arrays().stream()
                .map(cells -> inAlignedSlice
                        ? alignedSlice(device, cells, Cells.shape(cells))
                        : layout.place(device, cells, Cells.shape(cells)))
                .toList();
        List<Object> arguments = new ArrayList<>(List.of(steps));
        grids.forEach(grid -> arguments.add(grid.view()));
        if (Arrays.stream(method.getParameters()).anyMatch(any -> any.isAnnotationPresent(Step.class))) {
            arguments.add(FIRST_STEP);
        }
        SteppersKernels kernels = SteppersKernels.on(device);
        Reflection.call(region.map(kernels::within).orElse(kernels), method.getName() + "Steps", arguments);
        return grids;
    }

    private static Layout.Placed alignedSlice(Device device, Object cells, int[] shape) {
        int last = shape.length - 1;
        int[] wider = shape.clone();
        wider[last] = (shape[last] / VECTOR_BYTES + 2) * VECTOR_BYTES;
        Primitive type = Cells.type(cells);
        Grid<Object> parent = Layout.WHOLE
                .place(device, Cells.filled(type, wider, at -> type.cast(1)), wider)
                .view();
        Grid<Object> view = parent.slice(last, VECTOR_BYTES, VECTOR_BYTES + shape[last]);
        view.copyFrom(cells);
        return new Layout.Placed(view, parent);
    }

    @Override
    public String toString() {
        return steps + " steps of " + method.getName() + " on " + Arrays.toString(shape) + " "
                + (inAlignedSlice ? "in a slice" : layout)
                + region.map(box -> " in " + box).orElse("");
    }
}
