package dev.heddle.runtime.tuning;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What one device has fused or replayed in batches, and what kept it from fusing more. */
final class ChainTable {
    private static final class Row {
        long chains;
        long calls;
        long temporaries;
        long nanos;
        long replayed;
        long graphs;
    }

    /** By the kernels that the chains have. */
    private final Map<List<String>, Row> rows = new LinkedHashMap<>();

    private final Map<List<String>, Row> queued = new LinkedHashMap<>();
    private final Set<String> refusals = new LinkedHashSet<>();
    private final Map<Chains.Break, Long> breaks = new LinkedHashMap<>();

    void add(List<String> names, int temporaries, long nanos) {
        add(rows, names, nanos).temporaries += temporaries;
    }

    void add(List<String> names, Chains.Replays replays, long nanos) {
        Row row = add(queued, names, nanos);
        row.replayed += replays.launches();
        row.graphs += replays.graphs();
        replays.refusal().ifPresent(refusals::add);
    }

    void add(Chains.Break ending) {
        breaks.merge(ending, 1L, Long::sum);
    }

    List<String> lines() {
        List<String> lines = new ArrayList<>();
        rows.forEach((names, row) -> lines.add("Fused " + String.join(", ", names) + ": " + row.calls + " calls in "
                + counted(row.chains, "chain") + ", " + ProfileTable.decimal(row.nanos / 1e6, 3) + " ms"
                + (row.temporaries == 0
                        ? "."
                        : ", with " + counted(row.temporaries, "grid") + " never stored whole.")));
        queued.forEach((names, row) -> lines.add("Queued " + String.join(", ", names) + ": " + row.calls + " calls, "
                + ProfileTable.decimal(row.nanos / 1e6, 3) + " ms, with "
                + (row.graphs == 0
                        ? "nothing replayed."
                        : row.replayed + " launches replayed as " + counted(row.graphs, "graph") + ".")));
        refusals.forEach(refusal -> lines.add("Not replayed for a while, since " + refusal + "."));
        breaks.forEach((ending, times) -> lines.add(
                "Not fused " + counted(times, "time") + ": " + ending.call() + ", since " + ending.reason() + "."));
        return lines;
    }

    private static Row add(Map<List<String>, Row> rows, List<String> names, long nanos) {
        Row row = rows.computeIfAbsent(names.stream().distinct().sorted().toList(), first -> new Row());
        row.chains++;
        row.calls += names.size();
        row.nanos += nanos;
        return row;
    }

    private static String counted(long count, String noun) {
        return count + " " + noun + (count == 1 ? "" : "s");
    }
}
