package dev.heddle.benchmarks;

import dev.heddle.benchmarks.latency.BesideLongCall;
import dev.heddle.benchmarks.latency.CollectionDelay;
import dev.heddle.benchmarks.latency.FirstCall;
import dev.heddle.benchmarks.latency.FirstResult;
import dev.heddle.benchmarks.latency.Timings;
import dev.heddle.benchmarks.latency.WarmLaunch;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Runs each measurement of delay in several new JVMs, and prints a table. The status is 1 if one of them fails. */
public final class Latency {
    /** A program and its argument, with the most that it should measure. */
    private record Probe(String name, Class<?> program, String argument, int jvms, double most, String unit) {}

    private static final List<Probe> PROBES = List.of(
            new Probe("first-result", FirstResult.class, "", 9, 0.3, "s"),
            new Probe("warm-launch", WarmLaunch.class, "", 3, 2, "us"),
            new Probe("first-call-heat", FirstCall.class, "heat", 5, 100, "ms"),
            new Probe("first-call-sum", FirstCall.class, "sum", 5, 100, "ms"),
            new Probe("first-call-weno", FirstCall.class, "weno", 5, 100, "ms"),
            new Probe("beside-long-call", BesideLongCall.class, "", 3, 20, "ms"),
            new Probe("gc-delay-steps", CollectionDelay.class, "steps", 3, 10, "ms"),
            new Probe("gc-delay-element", CollectionDelay.class, "element", 3, 10, "ms"));

    private Latency() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        List<String> options =
                Arrays.stream(arguments).filter(word -> word.startsWith("-")).toList();
        List<String> filters =
                Arrays.stream(arguments).filter(word -> !word.startsWith("-")).toList();
        Pattern filter = Pattern.compile(String.join("|", filters));
        List<Probe> probes = PROBES.stream()
                .filter(probe -> filter.matcher(probe.name).find())
                .toList();
        if (probes.isEmpty()) {
            System.err.println("Nothing matches " + filter + ". The cases are "
                    + PROBES.stream().map(Probe::name).toList());
            System.exit(2);
        }
        System.out.println(Hardware.of("cpu").describe() + (options.isEmpty() ? "" : " With " + options + "."));
        Table table = new Table(List.of("Case", "Median", "Range", "Target", "Verdict"));
        try {
            for (Probe probe : probes) {
                List<String> row = row(probe, options);
                System.err.println(String.join(" | ", row));
                table.add(row);
            }
        } finally {
            System.out.println("\n" + table.markdown());
        }
    }

    private static List<String> row(Probe probe, List<String> options) throws IOException, InterruptedException {
        double[] samples = new double[probe.jvms];
        for (int i = 0; i < samples.length; i++) {
            samples[i] = sample(probe, options);
        }
        Arrays.sort(samples);
        double median = Timings.median(samples);
        return List.of(
                probe.name,
                String.format(Locale.ROOT, "%.2f %s", median, probe.unit),
                String.format(Locale.ROOT, "%.2f to %.2f", samples[0], samples[samples.length - 1]),
                String.format(Locale.ROOT, "<= %.2f %s", probe.most, probe.unit),
                median <= probe.most ? "met" : "**missed**");
    }

    private static double sample(Probe probe, List<String> options) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Dheddle.device=cpu",
                Contender.HEDDLE.codeProperty()));
        command.addAll(options);
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), probe.program.getName(), probe.argument));
        long start = System.nanoTime();
        Process jvm = new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        try (BufferedReader output = jvm.inputReader(StandardCharsets.UTF_8)) {
            String figure = output.readLine();
            double seconds = (System.nanoTime() - start) / 1e9;
            if (jvm.waitFor() != 0 || figure == null) {
                throw new IllegalStateException(probe.name + " failed with status " + jvm.exitValue());
            }
            return probe.program == FirstResult.class ? seconds : Double.parseDouble(figure);
        }
    }
}
