package dev.heddle.it.generated;

import dev.heddle.it.support.Cells;
import dev.heddle.it.support.Layout;
import dev.heddle.it.support.Reflection;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Compares one generated kernel on devices with its method. */
final class Trial {
    static final List<String> SOLVERS_SCHEDULES = List.of(
            "general", "strided", "direct", "shuffle", "stream", "vector-scatter", "bricks", "temporal", "resident");

    private static final Pattern PLACE = Pattern.compile(" in kernel (\\w+)\\.k \\(\\1\\.java:(\\d+)\\)");
    private static final String SCHEDULE = "heddle.schedule";

    private static final Pattern INDEX = Pattern.compile("=(-?\\d+)");

    private final Program program;
    private final Class<?> launcher;
    private final Class<?> kernel;
    private final Class<?> oracle;

    Trial(Program program, ClassLoader loader) throws ClassNotFoundException {
        this.program = program;
        launcher = loader.loadClass(program.name() + "Kernels");
        kernel = loader.loadClass(program.name());
        oracle = loader.loadClass(program.oracleName());
    }

    /** Describes the first difference, with the kernel's source. */
    Optional<String> difference(List<Device> devices) {
        Random random = new Random(program.seed());
        for (int call = 0; call < program.plan().usage().edgePercents().size(); call++) {
            Input input = program.packing().suited(Input.random(program.plan(), random, call));
            Oracle.Expected expected = Oracle.of(program.plan(), Reflection.method(oracle, "k"), input);
            for (Device device : devices) {
                Optional<String> difference = schedules(device).stream()
                        .flatMap(schedule -> difference(device, schedule, input, expected).stream())
                        .findFirst();
                if (difference.isPresent()) {
                    return Optional.of("Kernel " + program.seed() + " on " + device + " with " + input + ": "
                            + difference.get() + "\n" + program.source());
                }
            }
        }
        return Optional.empty();
    }

    /** Those to force, after none at all. One that cannot run a call has no effect on it. */
    private List<String> schedules(Device device) {
        Gathering gathering = program.plan().gathering();
        if (!device.name().matches("(cuda|hip|opencl):.*")) {
            return List.of("");
        } else if (gathering instanceof Gathering.Stencil || gathering instanceof Gathering.Components) {
            return Stream.concat(Stream.of("", "short-rows", "tiled"), SOLVERS_SCHEDULES.stream())
                    .toList();
        } else if (gathering instanceof Gathering.Sweep) {
            return List.of("general", "staged");
        } else if (gathering instanceof Gathering.Scatter) {
            return List.of("", "buckets", "global-bins");
        }
        return gathering instanceof Gathering.Reduce ? List.of("", "tree", "tiled") : List.of("");
    }

    private Optional<String> difference(Device device, String schedule, Input input, Oracle.Expected expected) {
        String before = System.getProperty(SCHEDULE, "");
        System.setProperty(SCHEDULE, schedule.isEmpty() ? before : schedule);
        try {
            return difference(device, input, expected)
                    .map(difference -> schedule.isEmpty() ? difference : "as " + schedule + ", " + difference);
        } finally {
            System.setProperty(SCHEDULE, before);
        }
    }

    private Optional<String> difference(Device device, Input input, Oracle.Expected expected) {
        List<Object> actual;
        try {
            actual = launch(device, input);
        } catch (AssertionError e) {
            return Optional.of(e.getMessage());
        } catch (RuntimeException e) {
            return isAmong(e, expected.failures(), input)
                    ? Optional.empty()
                    : Optional.of("threw " + e + " where Java's failures are " + some(expected));
        }
        if (!expected.failures().isEmpty()) {
            return Optional.of("succeeded where Java's failures are " + some(expected));
        }
        return Cells.difference(expected.results().toArray(), actual.toArray());
    }

    private static List<Oracle.Thrown> some(Oracle.Expected expected) {
        return expected.failures().stream().limit(20).toList();
    }

    private static boolean isAmong(RuntimeException thrown, Set<Oracle.Thrown> failures, Input input) {
        Matcher place = PLACE.matcher(String.valueOf(thrown.getMessage()));
        if (failures.isEmpty() || !place.find()) {
            return false;
        }
        List<Integer> element = INDEX.matcher(thrown.getMessage().substring(place.end()))
                .results()
                .map(index -> Integer.valueOf(index.group(1)))
                .toList();
        int line = Integer.parseInt(place.group(2));
        // Where steps are fused, one part of the grid may fail in a later step than the first that fails.
        return input.steps() > 1 || failures.stream().anyMatch(failure -> failure.explains(thrown, line, element));
    }

    private List<Object> launch(Device device, Input input) {
        Object kernels = Reflection.invoke(Reflection.method(launcher, "on"), null, List.of(device));
        if (input.region().isPresent()) {
            kernels = Reflection.invoke(
                    Reflection.method(launcher, "within"),
                    kernels,
                    List.of(input.region().get()));
        }
        Packing.Grids arrays = program.packing().arrays(device, kernel, input);
        Packing.Grids outputs = program.packing().outputs(device, kernel, input, arrays);
        input.overlap().ifPresent(overlap -> overlap(device, input, overlap, arrays.placed(), outputs.placed()));
        List<Object> arguments = new ArrayList<>(program.plan().gathering().extents());
        if (input.steps() > 0) {
            arguments.add(input.steps());
        }
        arguments.addAll(outputs.arguments());
        arguments.addAll(arrays.arguments());
        arguments.addAll(program.plan().packed(input.carry(), Reflection.method(kernel, "k")));
        arguments.addAll(input.scalars());
        if (input.steps() > 0) {
            Reflection.call(kernels, "kSteps", arguments);
            return contents(arrays.placed().subList(0, program.plan().states()));
        } else if (!input.outputs().isEmpty()) {
            Reflection.call(kernels, "kInto", arguments);
            return contents(outputs.placed());
        }
        Object created = Reflection.call(kernels, "k", arguments);
        if (program.packing().states()) {
            return Packing.components((Grid<?>) created);
        }
        return Reflection.components(created).stream()
                .map(result -> result instanceof Grid<?> grid ? grid.toArray() : result)
                .toList();
    }

    /** Replaces an array and the first output by slices of one grid. */
    private static void overlap(
            Device device,
            Input input,
            Input.Overlap overlap,
            List<Layout.Placed> arrays,
            List<Layout.Placed> outputs) {
        if (overlap.shift() == 0) {
            outputs.set(0, arrays.get(overlap.array()));
            return;
        }
        Input.Laid array = input.arrays().get(overlap.array());
        int[] shape = Cells.shape(array.cells());
        int length = shape[overlap.axis()];
        shape[overlap.axis()] += Math.abs(overlap.shift());
        Object zeros = Array.newInstance(Cells.type(array.cells()).type(), shape);
        Grid<Object> both = array.layout().place(device, zeros, shape).view();
        int start = Math.max(0, -overlap.shift());
        Grid<Object> read = both.slice(overlap.axis(), start, start + length);
        Grid<Object> written = both.slice(overlap.axis(), start + overlap.shift(), start + overlap.shift() + length);
        read.copyFrom(array.cells());
        written.copyFrom(input.outputs().get(0).cells());
        arrays.set(overlap.array(), new Layout.Placed(read, read));
        outputs.set(0, new Layout.Placed(written, written));
    }

    /** Also asserts that nothing around a view has changed. */
    private static List<Object> contents(List<Layout.Placed> outputs) {
        List<Object> contents = new ArrayList<>();
        for (Layout.Placed output : outputs) {
            Object cells = output.view().toArray();
            output.assertHolds(cells, "output " + contents.size());
            contents.add(cells);
        }
        return contents;
    }
}
