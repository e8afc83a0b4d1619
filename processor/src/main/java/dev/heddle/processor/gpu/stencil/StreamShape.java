package dev.heddle.processor.gpu.stencil;

import dev.heddle.processor.gpu.tile.Patch;
import dev.heddle.processor.gpu.tile.PatchTaps;
import dev.heddle.processor.ir.Tap;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.lowering.Offsets;
import dev.heddle.processor.lowering.Words;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * What a thread of {@code stream} keeps and loads. A <i>column</i> is a line of an array's cells along the first axis,
 * named by its tap in plane 0. Planes are counted from the <i>front</i>, the newest that any stage reads.
 */
record StreamShape(Stages stages, List<Integer> patch, Map<Tap, Field.Span> columns) {
    /** Leaves room for addresses within the 168 registers at which three blocks still share a multiprocessor. */
    private static final int REGISTERS = 112;

    private static final int ADDRESS_REGISTERS = 44;
    private static final int MULTIPROCESSOR_REGISTERS = 1 << 16;

    static final int THREADS = 128;

    static StreamShape of(Stages stages, List<Integer> patch) {
        Map<Tap, Field.Span> columns = new LinkedHashMap<>();
        for (Stages.Stage stage : stages.stages()) {
            for (Tap tap : PatchTaps.shifted(stage.taps(), patch)) {
                int plane = plane(stage, tap);
                columns.merge(column(tap), new Field.Span(plane, plane), Field.Span::union);
            }
        }
        // The patch's own cells come from device memory, so they are asked for a turn early. Those around it are then
        // in the cache, since other threads have asked for them.
        columns.replaceAll((column, span) -> isOwn(column, patch) ? new Field.Span(span.low(), span.high() + 1) : span);
        return new StreamShape(stages, patch, columns);
    }

    static Tap column(Tap tap) {
        return Stages.marches(tap)
                ? new Tap(tap.array(), Offsets.with(tap.subscripts(), 0, new Tap.Subscript(0, 0)))
                : tap;
    }

    /** Where a stage finds a tap. */
    static int plane(Stages.Stage stage, Tap tap) {
        return Stages.marches(tap) ? Stages.plane(tap) - stage.plane() : 0;
    }

    private static boolean isOwn(Tap column, List<Integer> patch) {
        return Stages.marches(column)
                && column.subscripts().stream()
                        .allMatch(subscript ->
                                subscript.offset() >= 0 && subscript.offset() < patch.get(subscript.index()));
    }

    boolean fits() {
        return registers() <= REGISTERS;
    }

    /** Without a number of blocks to aim at, ptxas may spill a word or two to fit one more. */
    int residentBlocks() {
        return MULTIPROCESSOR_REGISTERS / (THREADS * (registers() + ADDRESS_REGISTERS));
    }

    int registers() {
        int registers = 0;
        for (Map.Entry<Tap, Field.Span> column : columns.entrySet()) {
            int planes = column.getValue().high() - column.getValue().low() + 1;
            registers += planes * Words.count(List.of(column.getKey().type()));
        }
        for (Stages.Stage stage : stages.stages()) {
            for (Var value : stage.sent()) {
                registers +=
                        Patch.cells(patch).size() * stages.lifetime(stage, value) * Words.count(List.of(value.type()));
            }
        }
        return registers;
    }

    /** The columns that are loaded together in each turn, at the last plane of their spans. The slowest come first. */
    List<Set<Tap>> loads() {
        Map<List<Object>, Set<Tap>> groups = new LinkedHashMap<>();
        columns.forEach((column, span) -> groups.computeIfAbsent(
                        List.of(column.array(), Stages.marches(column), span.high()), unused -> new LinkedHashSet<>())
                .add(column));
        return groups.values().stream()
                .sorted(Comparator.comparing(group -> !isEarly(group)))
                .toList();
    }

    /** Whether these are asked for a turn before they are needed. */
    boolean isEarly(Set<Tap> group) {
        return group.stream().anyMatch(column -> isOwn(column, patch));
    }

    Field.Span span(Tap column) {
        return Objects.requireNonNull(columns.get(column));
    }

    /** The turns that pass before the first element is done. */
    int warmUp() {
        int turns = 0;
        for (Stages.Stage stage : stages.stages()) {
            for (Tap tap : PatchTaps.shifted(stage.taps(), patch)) {
                int waited = span(column(tap)).high() - plane(stage, tap);
                turns = Math.max(turns, stages.last().plane() - stage.plane() + waited);
            }
        }
        return turns;
    }
}
