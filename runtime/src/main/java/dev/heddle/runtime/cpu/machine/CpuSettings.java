package dev.heddle.runtime.cpu.machine;

import dev.heddle.runtime.backend.Settings;
import dev.heddle.runtime.cpu.binary.CodeChoice;
import dev.heddle.runtime.spi.cpu.Scratch;
import org.jspecify.annotations.Nullable;

/**
 * How a CPU device runs kernels.
 *
 * @param optimised false for the reference device
 * @param schedule what to force, where it applies
 * @param tile a time tile to use in place of the one that would be chosen
 * @param chunkCells the cells of one heap array, beyond which a grid is split between its rows
 */
public record CpuSettings(
        boolean optimised,
        int threads,
        CodeChoice code,
        Schedule schedule,
        @Nullable TileShape tile,
        int chunkCells) {
    private static final int MAX_THREADS = 1024;

    /** Leaves an array room around its cells. */
    private static final int MOST_CHUNK_CELLS = Integer.MAX_VALUE - (1 << 13);

    /** The ways to run a kernel that can be forced. */
    public enum Schedule {
        /** Whichever is estimated to be fastest. */
        CHOSEN,
        /** Native code checks every read. */
        GENERAL,
        /** Native code takes one element at a time. */
        STRIDED,
        /** One pass over the grid for each step. */
        DIRECT,
        /** Time tiles of plain rows. */
        TEMPORAL,
        /** Time tiles, of interleaved rows in the JVM form. */
        INTERLEAVED
    }

    public static CpuSettings reference() {
        return new CpuSettings(false, 1, CodeChoice.JVM, Schedule.DIRECT, null, chunkCellsProperty());
    }

    public static CpuSettings tuned(int sharers) {
        String tile = System.getProperty("heddle.cpu.tile");
        return new CpuSettings(
                true,
                Settings.number(
                        "heddle.cpu.threads",
                        Math.max(1, Runtime.getRuntime().availableProcessors() / sharers),
                        1,
                        MAX_THREADS),
                CodeChoice.fromProperties(),
                schedule(System.getProperty("heddle.schedule", "")),
                tile == null ? null : tile(tile),
                chunkCellsProperty());
    }

    /** Whether {@code Steps} must take time tiles where it can. */
    public boolean forcesTimeTiles() {
        return tile != null || schedule == Schedule.TEMPORAL || schedule == Schedule.INTERLEAVED;
    }

    /** The same with the schedule of this name, unless one is forced already. */
    public CpuSettings orSchedule(String name) {
        return schedule == Schedule.CHOSEN
                ? new CpuSettings(optimised, threads, code, schedule(name), tile, chunkCells)
                : this;
    }

    /** Other names are those of a GPU's schedules. */
    private static Schedule schedule(String name) {
        return switch (name) {
            case "general" -> Schedule.GENERAL;
            case "strided" -> Schedule.STRIDED;
            case "direct" -> Schedule.DIRECT;
            case "temporal" -> Schedule.TEMPORAL;
            case "interleaved" -> Schedule.INTERLEAVED;
            default -> Schedule.CHOSEN;
        };
    }

    private static int chunkCellsProperty() {
        return Settings.number("heddle.cpu.chunk", MOST_CHUNK_CELLS, 1, MOST_CHUNK_CELLS);
    }

    private static TileShape tile(String text) {
        String[] sizes = text.split(",", -1);
        if (sizes.length != 4) {
            throw new IllegalArgumentException("heddle.cpu.tile is '" + text + "', not steps,planes,rows,columns");
        }
        return new TileShape(
                Settings.parse("heddle.cpu.tile's steps", sizes[0], 1, TileShape.MAX_DEPTH),
                Settings.parse("heddle.cpu.tile's planes", sizes[1], 1, Integer.MAX_VALUE),
                Settings.parse("heddle.cpu.tile's rows", sizes[2], 1, 4096),
                Settings.parse("heddle.cpu.tile's columns", sizes[3], 1, Scratch.MAX_RUN));
    }
}
