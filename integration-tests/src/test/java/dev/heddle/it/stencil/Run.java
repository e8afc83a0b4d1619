package dev.heddle.it.stencil;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.it.support.Cells;
import dev.heddle.it.support.Layout;
import dev.heddle.it.support.Reflection;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import dev.heddle.runtime.Region;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;

/** Random arguments for a stencil, and what its method makes of them step by step, to compare launches with. */
final class Run {
    private static final int FIRST_STEP = -2;

    private final Subject subject;
    private final int[] shape;
    private final Optional<Region> region;
    private final int[] lower;
    private final int[] upper;

    /** All the arrays after each number of steps. */
    private final List<List<Object>> history = new ArrayList<>();

    Run(Subject subject, int... shape) {
        this(subject, shape, Optional.empty());
    }

    private Run(Subject subject, int[] shape, Optional<Region> region) {
        this.subject = subject;
        this.shape = shape;
        this.region = region;
        Region asked = region.orElse(Region.of(shape));
        lower = asked.lower();
        upper = asked.upper();
        for (int axis = 0; axis < shape.length; axis++) {
            lower[axis] = Math.max(lower[axis], subject.margin(axis));
            upper[axis] = Math.min(upper[axis], shape[axis] - subject.margin(axis));
        }
        Random random = new Random(Arrays.hashCode(shape));
        history.add(subject.arrayTypes().stream()
                .map(type -> Cells.random(type, shape, random))
                .toList());
    }

    /** With this state in place of a random one. */
    static Run from(Subject subject, Object state) {
        Run run = new Run(subject, Cells.shape(state));
        run.history.set(0, List.of(state));
        return run;
    }

    /** Over a region that touches the grid's start on some axes, its end on others, and neither on the rest. */
    static Run within(Subject subject, int[] shape, int variant) {
        int[] lower = new int[shape.length];
        int[] upper = new int[shape.length];
        for (int axis = 0; axis < shape.length; axis++) {
            int kind = (axis + variant) % 3;
            lower[axis] = kind == 0 ? 0 : 1 + shape[axis] / 7;
            upper[axis] = kind == 1 ? shape[axis] : shape[axis] - 1 - shape[axis] / 5;
        }
        return new Run(subject, shape, Optional.of(Region.between(lower, upper)));
    }

    void checkNewGrids(Device device, Layout layout) {
        List<Layout.Placed> inputs = place(device, layout, after(0));
        List<Object> results = Reflection.components(launch(device, "", List.of(), inputs));
        for (int i = 0; i < results.size(); i++) {
            try (Grid<?> result = (Grid<?>) results.get(i)) {
                assertThat(result.shape()).isEqualTo(shape);
                Cells.assertHolds(result, after(1).get(i), this + ", result " + i + " from " + layout);
            }
        }
        assertHold(inputs, after(0), "the input of a call");
    }

    /** @param discarded the components to pass null for */
    void checkInto(Device device, Layout layout, Set<Integer> discarded) {
        List<Layout.Placed> inputs = place(device, layout, after(0));
        Random random = new Random(1);
        List<Object> contents = subject.arrayTypes().stream()
                .limit(subject.states())
                .map(type -> Cells.random(type, shape, random))
                .toList();
        List<Layout.Placed> outputs = place(device, layout.next(), contents);
        List<Object> passed = new ArrayList<>();
        for (int i = 0; i < outputs.size(); i++) {
            passed.add(discarded.contains(i) ? null : outputs.get(i).view());
            Object expected = contents.get(i);
            Object computed = after(1).get(i);
            if (!discarded.contains(i)) {
                Cells.forEach(lower, upper, at -> Cells.set(expected, at, Cells.get(computed, at)));
            }
        }
        launch(device, "Into", passed, inputs);
        assertHold(outputs, contents, "Into from " + layout + " without " + discarded);
        assertHold(inputs, after(0), "the input of Into");
    }

    /** Writes each result over the array that its neighbours are read from. */
    void checkIntoItsOwnInputs(Device device, Layout layout) {
        List<Layout.Placed> arrays = place(device, layout, after(0));
        launch(
                device,
                "Into",
                arrays.stream().limit(subject.states()).map(Layout.Placed::view).toList(),
                arrays);
        assertHold(arrays, after(1), "in place in " + layout);
    }

    void checkSteps(Device device, Layout layout, int... counts) {
        for (int steps : counts) {
            List<Layout.Placed> arrays = place(device, layout, after(0));
            launch(device, "Steps", List.of(steps), arrays);
            assertHold(arrays, after(steps), steps + " steps in " + layout);
        }
    }

    private Object launch(Device device, String suffix, List<?> leading, List<Layout.Placed> arrays) {
        List<Object> arguments = new ArrayList<>(leading);
        arrays.forEach(array -> arguments.add(array.view()));
        if (subject.takesStep()) {
            arguments.add(FIRST_STEP);
        }
        Object kernels = subject.launcher(device);
        Object launcher = region.map(box -> Reflection.call(kernels, "within", List.of(box)))
                .orElse(kernels);
        return Reflection.call(launcher, subject.name() + suffix, arguments);
    }

    private List<Layout.Placed> place(Device device, Layout layout, List<Object> arrays) {
        return arrays.stream().map(array -> layout.place(device, array, shape)).toList();
    }

    private void assertHold(List<Layout.Placed> grids, List<Object> expected, String what) {
        for (int i = 0; i < grids.size(); i++) {
            try (Layout.Placed grid = grids.get(i)) {
                grid.assertHolds(expected.get(i), this + ", " + what + ", array " + i);
            }
        }
    }

    private List<Object> after(int steps) {
        while (history.size() <= steps) {
            int done = history.size() - 1;
            history.add(step(history.get(done), FIRST_STEP + done));
        }
        return history.get(steps);
    }

    private List<Object> step(List<Object> arrays, int step) {
        if (Arrays.stream(shape).anyMatch(extent -> extent == 0)) {
            return arrays;
        }
        List<Object> next = new ArrayList<>();
        List<Object> arguments = new ArrayList<>();
        for (int i = 0; i < arrays.size(); i++) {
            next.add(i < subject.states() ? Cells.copy(arrays.get(i)) : arrays.get(i));
            arguments.add(subject.extended(i, arrays.get(i)));
        }
        if (subject.takesStep()) {
            arguments.add(step);
        }
        int firstIndex = arguments.size();
        arguments.addAll(Collections.nCopies(shape.length, 0));
        Method method = subject.method();
        Cells.forEach(lower, upper, at -> {
            for (int axis = 0; axis < at.length; axis++) {
                arguments.set(firstIndex + axis, at[axis] + subject.reach());
            }
            List<Object> values = Reflection.components(Reflection.invoke(method, null, arguments));
            for (int i = 0; i < values.size(); i++) {
                Cells.set(next.get(i), at, values.get(i));
            }
        });
        return next;
    }

    @Override
    public String toString() {
        return subject.name() + " " + Arrays.toString(shape)
                + region.map(box -> " in " + box).orElse("");
    }
}
