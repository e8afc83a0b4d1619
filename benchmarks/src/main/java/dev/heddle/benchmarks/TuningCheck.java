package dev.heddle.benchmarks;

import dev.heddle.benchmarks.workload.Formula;
import dev.heddle.benchmarks.workload.Passes;
import dev.heddle.benchmarks.workload.Trial;
import dev.heddle.benchmarks.workload.Workload;
import dev.heddle.runtime.Device;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Holds a device's defaults against a tuning file, on smaller sizes of the benchmark set. With {@code heddle.tune} set,
 * it tunes what the file lacks first. The status is 1 if either gives another result than plain Java.
 */
public final class TuningCheck {
    private static final String TUNE = "heddle.tune";
    private static final String FILE = "heddle.tuning";
    private static final int ROUNDS = 9;
    private static final long WARM_UP_NANOS = 300_000_000;
    private static final long TIMING_NANOS = 20_000_000;

    private TuningCheck() {}

    public static void main(String[] arguments) {
        if (arguments.length < 1 || arguments.length > 2 || System.getProperty(FILE) == null) {
            System.err.println("Usage: java [-Dheddle.tune] -Dheddle.tuning=FILE TuningCheck DEVICE [FILTER]");
            System.exit(2);
        }
        Pattern filter = Pattern.compile(arguments.length > 1 ? arguments[1] : "");
        try (Device tuned = Device.open(arguments[0]);
                Device standard = openUntuned(arguments[0])) {
            System.out.println(
                    tuned.name() + "\n\n| Case | Default, ms | Tuned, ms | Default / tuned |\n|---|--:|--:|--:|");
            workloads(arguments[0].equals("cpu") ? 1 : 2).forEach((name, workload) -> {
                if (filter.matcher(name).find()) {
                    compare(name, workload, standard, tuned);
                }
            });
        }
    }

    private static Device openUntuned(String name) {
        System.clearProperty(TUNE);
        System.setProperty(FILE, "off");
        return Device.open(name);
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

    private static void compare(String name, Workload workload, Device standard, Device tuned) {
        long expected = workload.inJava().check();
        List<Trial> trials = List.of(workload.on(standard), workload.on(tuned));
        for (Trial trial : trials) {
            if (trial.check() != expected) {
                throw new IllegalStateException(name + " differs from plain Java");
            }
            millisPerCall(trial, WARM_UP_NANOS);
        }
        double[][] millis = new double[2][ROUNDS];
        for (int round = 0; round < ROUNDS; round++) {
            for (int side = 0; side < 2; side++) {
                millis[side][round] = millisPerCall(trials.get(side), TIMING_NANOS);
            }
        }
        double before = median(millis[0]);
        double after = median(millis[1]);
        System.out.printf(Locale.ROOT, "| %s | %.2f | %.2f | %.2f |%n", name, before, after, before / after);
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

    private static double median(double[] values) {
        Arrays.sort(values);
        return values[values.length / 2];
    }
}
