package dev.heddle.benchmarks;

import dev.heddle.benchmarks.workload.Formula;
import dev.heddle.benchmarks.workload.Passes;
import dev.heddle.benchmarks.workload.Trial;
import dev.heddle.benchmarks.workload.Workload;
import dev.heddle.runtime.Device;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Tunes smaller sizes of the benchmark set, and then times what the tuner found against the defaults. The status is 1 if
 * either gives another result than plain Java; a missed target only shows in the table.
 */
public final class TuningCheck {
    private static final int ROUNDS = 9;
    private static final long WARM_UP_NANOS = 200_000_000;
    private static final long TIMING_NANOS = 20_000_000;

    private TuningCheck() {}

    public static void main(String[] arguments) throws IOException {
        if (arguments.length < 2 || arguments.length > 3) {
            System.err.println("Usage: scripts/benchmark --tuning DEVICE [FILTER]");
            System.exit(2);
        }
        Path directory = Files.createDirectories(Path.of(arguments[0]));
        String device = arguments[1];
        Pattern filter = Pattern.compile(arguments.length > 2 ? arguments[2] : "");
        Map<String, Workload> cases = workloads(device.startsWith("cpu") ? 1 : 2);
        cases.keySet().removeIf(name -> !filter.matcher(name).find());
        if (cases.isEmpty()) {
            System.err.println("No case matches " + filter);
            System.exit(2);
        }
        System.out.println(Hardware.of(device).describe());
        Table table = new Table(TuningOutcome.HEADER);
        try {
            for (Map.Entry<String, Workload> c : cases.entrySet()) {
                List<String> row = compare(c.getValue(), device, directory.resolve(c.getKey() + ".txt"))
                        .row(c.getKey());
                System.err.println(String.join(" | ", row));
                table.add(row);
            }
        } finally {
            System.out.println("\n" + table.markdown());
        }
    }

    /** With two axes and the steps divided by {@code shrink}. */
    private static Map<String, Workload> workloads(int shrink) {
        Map<String, Workload> all = new LinkedHashMap<>();
        for (Formula<?> formula : Formula.all()) {
            int side = (formula.rank() == 2 ? 4096 : formula.name().startsWith("heat") ? 256 : 128) / shrink;
            int first = formula.cellBytes() == Double.BYTES ? side / 2 : side;
            List<Integer> shape = formula.rank() == 2 ? List.of(first, side) : List.of(first, side, 256);
            int steps = formula.rank() == 2 ? 32 : formula.name().startsWith("heat") ? 16 : 8;
            all.put(formula.name() + Case.STEPS, formula.over(steps / shrink, shape));
            if (formula.name().matches("heat.d")) {
                all.put(formula.name() + "-once", formula.over(1, shape));
            }
        }
        int side = 4096 / shrink;
        int n = side * side;
        all.put("sum-float", Passes.summingFloats(n));
        all.put("sum-int", Passes.summingInts(n));
        all.put("sum-rows", Passes.summingRows(side, side));
        all.put("sum-columns", Passes.summingColumns(side, side));
        all.put("sum-short-rows", Passes.summingRows(n / 32, 4));
        all.put("sum-few-columns", Passes.summingColumns(n / 32, 4));
        all.put("argmax", Passes.findingArgmax(n));
        all.put("histogram-256", Passes.counting(n, 256));
        all.put("scan", Passes.scanning(n));
        return all;
    }

    static TuningOutcome compare(Workload workload, String device, Path file) throws IOException {
        Files.deleteIfExists(file);
        long expected = workload.inJava().check();
        try (Device standard = open(device, Map.of("heddle.tuning", "off"));
                Device tuned = open(
                        device,
                        Map.of(
                                "heddle.tune", "true",
                                "heddle.tuning", file.toString(),
                                "heddle.tune.totalSeconds", "999999"))) {
            List<Trial> trials = List.of(workload.on(standard), workload.on(tuned));
            for (Trial trial : trials) {
                if (trial.check() != expected) {
                    throw new IllegalStateException(workload.name() + " differs from plain Java. See " + file);
                }
                millisPerCall(trial, WARM_UP_NANOS);
            }
            double[][] millis = new double[2][ROUNDS];
            for (int round = 0; round < ROUNDS; round++) {
                for (int side = 0; side < 2; side++) {
                    millis[side][round] = millisPerCall(trials.get(side), TIMING_NANOS);
                }
            }
            return TuningOutcome.of(millis[0], millis[1], choice(file));
        }
    }

    private static Device open(String name, Map<String, String> properties) {
        properties.forEach(System::setProperty);
        try {
            return Device.open(name);
        } finally {
            properties.keySet().forEach(System::clearProperty);
        }
    }

    /** The schedule and sizes of the file's one entry, or nothing if the tuner wrote none. */
    private static String choice(Path file) throws IOException {
        return (Files.exists(file) ? Files.readAllLines(file) : List.<String>of())
                .stream()
                        .dropWhile(line -> !line.startsWith("schedule="))
                        .map(line -> line.replaceAll("^schedule=| *#.*", ""))
                        .collect(Collectors.joining(" "));
    }

    private static double millisPerCall(Trial trial, long nanos) {
        long start = System.nanoTime();
        int calls = 0;
        do {
            trial.run(1);
            calls++;
        } while (System.nanoTime() - start < nanos);
        return (System.nanoTime() - start) / 1e6 / calls;
    }
}
