package dev.heddle.benchmarks;

import dev.heddle.benchmarks.Case.Target;
import dev.heddle.benchmarks.Outcome.Failed;
import dev.heddle.benchmarks.Outcome.Measured;
import dev.heddle.benchmarks.Outcome.Missing;
import dev.heddle.benchmarks.workload.Workload;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Collects outcomes, and renders those that are in so far as Markdown. */
final class Report {
    private final Options options;
    private final String hardware;
    private final Optional<String> caveat;
    private final Map<String, Outcome> outcomes = new LinkedHashMap<>();
    private final Map<String, Double> extraCopies = new HashMap<>();

    /** A caveat says why the figures are not measurements of speed; no target is then called met or missed. */
    Report(Options options, String hardware, Optional<String> caveat) {
        this.options = options;
        this.hardware = hardware;
        this.caveat = caveat;
    }

    synchronized void add(Case c, Contender contender, Outcome outcome) {
        outcomes.put(c.id(contender), outcome);
    }

    synchronized void addMemory(Case c, double copies) {
        extraCopies.put(c.name(), copies);
    }

    synchronized boolean hasFailures() {
        return outcomes.values().stream().anyMatch(Failed.class::isInstance);
    }

    synchronized String markdown() {
        return Stream.of(hardware, caveat.map(text -> "**" + text + "**").orElse(""), rates(), targets(), problems())
                .filter(section -> !section.isEmpty())
                .collect(Collectors.joining("\n\n"));
    }

    static String cell(Contender contender, @Nullable Outcome outcome) {
        if (outcome instanceof Measured m) {
            String rate = contender.isCeiling()
                    ? digits(m.bytesPerSecond() / 1e9) + " GB/s"
                    : digits(m.elementsPerSecond() / 1e9);
            return rate + " (" + Math.round(100 * m.spread()) + "%)";
        }
        return outcome == null ? "not reached" : outcome instanceof Missing ? "missing" : "FAILED";
    }

    /** The time of one call, for the lines of progress. */
    static String time(Workload workload, Outcome outcome) {
        return outcome instanceof Measured m
                ? ", " + digits(1e3 * workload.elements() / m.elementsPerSecond()) + " ms"
                : "";
    }

    private String rates() {
        List<Case> cases = options.cases().stream()
                .filter(c -> !options.contenders(c).isEmpty())
                .toList();
        List<Contender> columns = cases.stream()
                .flatMap(c -> options.contenders(c).stream())
                .distinct()
                .sorted()
                .toList();
        Table table = new Table(
                Stream.concat(Stream.of("Case", "Size"), columns.stream().map(who -> who.label))
                        .toList());
        for (Case c : cases) {
            Stream<String> cells = columns.stream()
                    .map(who -> options.contenders(c).contains(who) ? cell(who, outcomes.get(c.id(who))) : "");
            table.add(Stream.concat(Stream.of(c.name(), size(c)), cells).toList());
        }
        return cases.isEmpty()
                ? ""
                : "Billions of elements or cell updates a second: the median, and half the range.\n\n"
                        + table.markdown();
    }

    private String targets() {
        Table table = new Table(List.of("Case", "Ratio", "Measured", "Target", "Verdict"));
        for (Case c : options.cases()) {
            for (Target target : c.targets()) {
                if (options.contenders(c).containsAll(List.of(target.subject(), target.peer()))) {
                    table.add(row(c, target));
                }
            }
            rate(c.name(), Contender.HEDDLE).ifPresent(rate -> {
                c.leastRate()
                        .ifPresent(least -> table.add(row(c.name(), "Billions a second", rate / 1e9, least / 1e9)));
                rate(c.name().replace(Case.STEPS, Case.TENTH), Contender.HEDDLE)
                        .filter(unused -> c.name().endsWith(Case.STEPS))
                        .ifPresent(small ->
                                table.add(row(c.name(), "Rate / rate on a tenth of the cells", rate / small, 1 / 1.2)));
            });
            Double copies = extraCopies.get(c.name());
            if (copies != null) {
                table.add(List.of(
                        c.name(),
                        "Extra memory / state",
                        format("%.2f", copies),
                        format("<= %.2f", StepsMemory.TARGET),
                        verdict(copies <= StepsMemory.TARGET)));
            }
        }
        ratios(c -> c.name().endsWith(Case.STEPS), Contender.HEDDLE, Contender.HALIDE)
                .ifPresent(all -> table.add(row("stencil set", "Heddle / Halide, geometric mean", mean(all), 1.4)));
        rate(Case.CHAIN + "shot", Contender.BATCH)
                .flatMap(own -> rate("wave" + Case.STEPS, Contender.HEDDLE).map(bare -> own / bare))
                .ifPresent(ratio -> table.add(row("batch set", "Wave with points / bare wave", ratio, 1 / 1.1)));
        addEverydaySummary(table);
        return table.markdown();
    }

    private void addEverydaySummary(Table table) {
        String set = "everyday set";
        rate(Case.EVERYDAY + "blur-interleaved", Contender.HEDDLE)
                .flatMap(own ->
                        rate(Case.EVERYDAY + "blur-flat", Contender.HEDDLE).map(flat -> own / flat))
                .ifPresent(ratio -> table.add(row(set, "Interleaved blur / flat blur", ratio, 1 / 1.5)));
        Predicate<Case> mustWin = c -> c.isEveryday()
                && c.targets().stream().anyMatch(target -> target.peer() == Contender.STREAM && target.factor() >= 1);
        ratios(mustWin, Contender.HEDDLE, Contender.STREAM)
                .ifPresent(all ->
                        table.add(row(set, "Heddle / Parallel stream, least but top-four", Collections.min(all), 1)));
        ratios(Case::isEveryday, Contender.HEDDLE, Contender.STREAM)
                .ifPresent(all -> table.add(row(set, "Heddle / Parallel stream, geometric mean", mean(all), 3)));
        ratios(Case::isEveryday, Contender.JVM, Contender.METHOD)
                .ifPresent(all ->
                        table.add(row(set, "JVM form / Loop over the method, least", Collections.min(all), 1 / 1.5)));
    }

    /** Empty unless the whole set has been measured. */
    private Optional<List<Double>> ratios(Predicate<Case> set, Contender subject, Contender peer) {
        List<Optional<Double>> ratios = options.cases().stream()
                .filter(set)
                .map(c -> rate(c.name(), subject)
                        .flatMap(own -> rate(c.name(), peer).map(other -> own / other)))
                .toList();
        return Optional.of(ratios)
                .filter(all -> !all.isEmpty() && all.stream().allMatch(Optional::isPresent))
                .map(all -> all.stream().map(Optional::orElseThrow).toList());
    }

    private static double mean(List<Double> ratios) {
        return Math.exp(ratios.stream().mapToDouble(Math::log).average().orElseThrow());
    }

    private Optional<Double> rate(String caseName, Contender contender) {
        return outcomes.get(caseName + "/" + contender.id()) instanceof Measured measured
                ? Optional.of(measured.elementsPerSecond())
                : Optional.empty();
    }

    /** The figure is rounded down, so that a near miss does not print as its target. */
    private List<String> row(String name, String what, double figure, double least) {
        return List.of(
                name,
                what,
                format("%.2f", Math.floor(figure * 100) / 100),
                format(">= %.2f", least),
                verdict(figure >= least));
    }

    private List<String> row(Case c, Target target) {
        String what = target.subject().label + " / " + target.peer().label;

        if (outcomes.get(c.id(target.subject())) instanceof Measured subject
                && outcomes.get(c.id(target.peer())) instanceof Measured peer) {
            return row(c.name(), what, subject.bytesPerSecond() / peer.bytesPerSecond(), target.factor());
        }
        return List.of(c.name(), what, "", format(">= %.2f", target.factor()), "unmeasured");
    }

    private String verdict(boolean met) {
        return caveat.isPresent() ? "not judged" : met ? "met" : "**missed**";
    }

    private String problems() {
        Map<String, List<String>> idsByReason = new LinkedHashMap<>();
        outcomes.forEach((id, outcome) -> {
            String reason = outcome instanceof Missing m
                    ? "Missing: " + m.reason()
                    : outcome instanceof Failed f ? "FAILED: " + f.reason() : null;
            if (reason != null) {
                idsByReason
                        .computeIfAbsent(reason.replaceAll("\\s+", " "), unused -> new ArrayList<>())
                        .add(id);
            }
        });
        return idsByReason.entrySet().stream()
                .map(entry -> "- " + entry.getKey() + " (" + entry.getValue().get(0)
                        + (entry.getValue().size() > 1
                                ? " and " + (entry.getValue().size() - 1) + " more)"
                                : ")"))
                .collect(Collectors.joining("\n"));
    }

    private static String size(Case c) {
        Workload workload = c.workload();
        String shape = workload.shape().stream().map(Object::toString).collect(Collectors.joining("x"));
        return StepsMemory.appliesTo(workload) || (c.isApplied() && workload.count() > 1)
                ? shape + ", " + workload.count() + " steps"
                : shape;
    }

    private static String digits(double value) {
        return format(value >= 100 ? "%.0f" : "%.3g", value);
    }

    private static String format(String pattern, double value) {
        return String.format(Locale.ROOT, pattern, value);
    }
}
