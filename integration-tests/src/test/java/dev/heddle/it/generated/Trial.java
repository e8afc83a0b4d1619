package dev.heddle.it.generated;

import dev.heddle.it.support.Cells;
import dev.heddle.it.support.Reflection;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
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
    static final List<String> GPU_SCHEDULES = List.of(
            "general", "strided", "direct", "shuffle", "stream", "vector-scatter", "bricks", "temporal", "resident");

    private static final Pattern PLACE = Pattern.compile(" in kernel (\\w+)\\.k \\(\\1\\.java:(\\d+)\\)");
    private static final String SCHEDULE = "heddle.schedule";
    private static final int[] EDGE_PERCENTS = {0, 5, 60};

    private final Program program;
    private final Class<?> launcher;
    private final Class<?> oracle;

    Trial(Program program, ClassLoader loader) throws ClassNotFoundException {
        this.program = program;
        launcher = loader.loadClass(program.name() + "Kernels");
        oracle = loader.loadClass(program.oracleName());
    }

    /** Describes the first difference, with the kernel's source. */
    Optional<String> difference(List<Device> devices, Input.Sizes sizes) {
        Random random = new Random(program.seed());
        for (int edgePercent : EDGE_PERCENTS) {
            Input input = Input.random(program.plan(), sizes, random, edgePercent);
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
        return program.plan().gathering() instanceof Gathering.Stencil
                        && device.name().matches("(cuda|hip|opencl):.*")
                ? Stream.concat(Stream.of(""), GPU_SCHEDULES.stream()).toList()
                : List.of("");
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
        } catch (RuntimeException e) {
            return isAmong(e, expected.failures(), input)
                    ? Optional.empty()
                    : Optional.of("threw " + e + " where Java's failures are " + expected.failures());
        }
        if (!expected.failures().isEmpty()) {
            return Optional.of("succeeded where Java's failures are " + expected.failures());
        }
        return Cells.difference(expected.results().toArray(), actual.toArray());
    }

    private static boolean isAmong(RuntimeException thrown, Set<Oracle.Thrown> failures, Input input) {
        Matcher place = PLACE.matcher(String.valueOf(thrown.getMessage()));
        if (failures.isEmpty() || !place.find()) {
            return false;
        }
        // Where steps are fused, one part of the grid may fail in a later step than the first that fails.
        return input.steps() > 1
                || failures.contains(new Oracle.Thrown(Oracle.kind(thrown), Integer.parseInt(place.group(2))))
                || failures.contains(new Oracle.Thrown(Oracle.kind(thrown), -1));
    }

    private List<Object> launch(Device device, Input input) {
        Object kernels = Reflection.invoke(Reflection.method(launcher, "on"), null, List.of(device));
        if (input.region().isPresent()) {
            kernels = Reflection.invoke(
                    Reflection.method(launcher, "within"),
                    kernels,
                    List.of(input.region().get()));
        }
        List<Object> arguments = new ArrayList<>();
        if (program.plan().gathering() instanceof Gathering.Histogram) {
            arguments.add(Gathering.Histogram.BINS);
        }
        for (int i = 0; i < input.arrays().size(); i++) {
            Object array = input.arrays().get(i);
            arguments.add(input.layouts()
                    .get(i)
                    .place(device, array, Cells.shape(array))
                    .view());
        }
        arguments.addAll(input.scalars());
        List<Object> results;
        if (input.steps() > 0) {
            results = List.copyOf(arguments.subList(0, program.plan().states()));
            arguments.add(0, input.steps());
            Reflection.invoke(Reflection.method(launcher, "kSteps"), kernels, arguments);
        } else {
            results = Reflection.components(Reflection.invoke(Reflection.method(launcher, "k"), kernels, arguments));
        }
        return results.stream()
                .map(result -> result instanceof Grid<?> grid ? grid.toArray() : result)
                .toList();
    }
}
