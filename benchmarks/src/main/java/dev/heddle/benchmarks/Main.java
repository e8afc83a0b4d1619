package dev.heddle.benchmarks;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * Prints progress to standard error and the report to standard output. The status is 1 if anything failed or gave a
 * wrong result; a missed target or a missing peer only shows in the report.
 */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) throws IOException {
        Options options;
        try {
            options = Options.parse(Path.of(System.getProperty("heddle.benchmark.peers", ".")), List.of(arguments));
        } catch (IllegalArgumentException e) {
            System.err.println(e.getMessage() + "\n" + Options.USAGE);
            System.exit(2);
            return;
        }
        Report report = emptyReport(options);
        // A run that is interrupted, or stopped at a time limit, still shows what it has.
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("\n" + report.markdown())));

        Stopwatch stopwatch = new Stopwatch(options);
        for (Case c : options.cases()) {
            for (Contender contender : options.contenders(c)) {
                Outcome outcome = stopwatch.measure(c, contender);
                report.add(c, contender, outcome);
                System.err.println(c.id(contender) + ": " + Report.cell(contender, outcome)
                        + Report.time(contender.workloadFor(c.workload()), outcome));
            }
        }
        for (Case c : options.cases()) {
            if (options.measuresMemory(c) && StepsMemory.canMeasure()) {
                report.addMemory(c, StepsMemory.extraCopies(c.workload()));
            }
        }
        System.exit(report.hasFailures() ? 1 : 0);
    }

    private static Report emptyReport(Options options) throws IOException {
        Hardware hardware = Hardware.of(options.suite().device);
        Optional<String> caveat = hardware.isEmulated()
                ? Optional.of("Emulated on the CPU: these figures say nothing about a GPU's speed.")
                : Optional.of("Small sizes: these figures say nothing about speed.")
                        .filter(unused -> options.small());
        return new Report(options, hardware.describe() + (options.quick() ? " Quick run." : ""), caveat);
    }
}
