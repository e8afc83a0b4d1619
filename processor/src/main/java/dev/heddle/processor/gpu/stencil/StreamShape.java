package dev.heddle.processor.gpu.stencil;

import dev.heddle.processor.gpu.tile.Halo;
import dev.heddle.processor.gpu.tile.Patch;
import dev.heddle.processor.gpu.tile.PatchBudget;
import dev.heddle.processor.gpu.tile.PatchTaps;
import dev.heddle.processor.ir.Tap;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.lowering.Offsets;
import dev.heddle.processor.lowering.Words;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What a thread of {@code stream} keeps and loads. A <i>column</i> is a line of an array's cells along the first axis,
 * named by its tap in plane 0. Planes are counted from the <i>front</i>, the newest that any stage reads.
 */
record StreamShape(Stages stages, List<Integer> patch, boolean haloAhead, Map<Tap, Field.Span> columns) {
    /** For flags, planes, the stores' addresses and the values within a body. */
    private static final int OTHER_REGISTERS = 48;

    /** For the address of each load. */
    private static final int LOAD_REGISTERS = 3;

    /** For each cell that is loaded, with what the ends of rows need. */
    private static final int COLUMN_COST = 5;

    private static final int MAX_TURNS = 4;
    private static final int MAX_LOOP_INSTRUCTIONS = 1800;

    static final int THREADS = 128;

    /** When a column is loaded. */
    enum Timing {
        /** Before the march, since it has no planes. */
        ONCE,
        /** A turn before it is needed. The patch's own cells always are, since they come from device memory. */
        AHEAD,
        /** In the turn that needs it. Other threads have asked for the cells around the patch, so a cache has them. */
        AT_USE
    }

    static StreamShape of(Stages stages, List<Integer> patch, boolean haloAhead) {
        Map<Tap, Field.Span> columns = new LinkedHashMap<>();
        for (Stages.Stage stage : stages.stages()) {
            for (Tap tap : PatchTaps.shifted(stage.taps(), patch)) {
                int plane = plane(stage, tap);
                columns.merge(column(tap), new Field.Span(plane, plane), Field.Span::union);
            }
        }
        columns.replaceAll((column, span) ->
                timing(column, patch, haloAhead) == Timing.AHEAD ? new Field.Span(span.low(), span.high() + 1) : span);
        return new StreamShape(stages, patch, haloAhead, columns);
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

    private static Timing timing(Tap column, List<Integer> patch, boolean haloAhead) {
        boolean own = column.subscripts().stream()
                .allMatch(subscript -> subscript.offset() >= 0 && subscript.offset() < patch.get(subscript.index()));
        return !Stages.marches(column) ? Timing.ONCE : own || haloAhead ? Timing.AHEAD : Timing.AT_USE;
    }

    boolean fits() {
        return residentBlocks() > 0;
    }

    int residentBlocks() {
        // Cells of two words need aligned pairs of registers, which leaves gaps.
        int gaps = columns.keySet().stream().anyMatch(column -> column.type().bytes() > Integer.BYTES)
                ? registers() / 4
                : 0;
        return PatchBudget.residentBlocks(
                THREADS, registers() + gaps + LOAD_REGISTERS * loadsInTurn() + OTHER_REGISTERS);
    }

    int loadsInTurn() {
        return Stream.of(Timing.AHEAD, Timing.AT_USE)
                .flatMap(timing -> loads(timing).stream())
                .mapToInt(group -> PatchTaps.loads(group, patch.get(patch.size() - 1), Halo.VECTORS))
                .sum();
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

    /** The columns that are loaded together, at the last plane of their spans. */
    List<Set<Tap>> loads(Timing timing) {
        Map<List<Object>, Set<Tap>> groups = new LinkedHashMap<>();
        columns.forEach((column, span) -> {
            if (timing(column, patch, haloAhead) == timing) {
                groups.computeIfAbsent(List.of(column.array(), span.high()), unused -> new LinkedHashSet<>())
                        .add(column);
            }
        });
        return List.copyOf(groups.values());
    }

    /** The turns in one pass of the loop. Within it a queue moves on by a change of names, which costs nothing.
     * Their number is even where it can be, so that a plane that is asked for ahead takes turns with the one in use. */
    int turns() {
        int longest = columns.values().stream()
                .mapToInt(span -> span.high() - span.low() + 1)
                .max()
                .orElseThrow();
        int body = stages.stages().stream()
                .mapToInt(stage -> PatchBudget.cost(stage.body()))
                .sum();
        int affordable = MAX_LOOP_INSTRUCTIONS / (Patch.cells(patch).size() * body + COLUMN_COST * columns.size());
        return Integer.highestOneBit(Math.max(1, Math.min(affordable, longest > MAX_TURNS ? MAX_TURNS : 2)));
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
