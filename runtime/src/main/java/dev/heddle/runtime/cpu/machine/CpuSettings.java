package dev.heddle.runtime.cpu.machine;

import dev.heddle.runtime.spi.cpu.Scratch;
import org.jspecify.annotations.Nullable;

/**
 * How a CPU device runs kernels.
 *
 * @param optimised false for the reference device
 * @param schedule how {@code Steps} runs, where that applies
 * @param tile a time tile to use in place of the one that would be chosen
 * @param chunkCells the cells of one heap array, beyond which a grid is split between its rows
 */
public record CpuSettings(
        boolean optimised,
        int threads,
        boolean vectors,
        Schedule schedule,
        @Nullable TileShape tile,
        int chunkCells) {
    private static final int MAX_THREADS = 1024;

    /** How {@code Steps} runs. */
    public enum Schedule {
        /** Whichever is estimated to be fastest. */
        CHOSEN,
        /** One pass over the grid for each step. */
        DIRECT,
        /** Time tiles of plain rows. */
        TEMPORAL,
        /** Time tiles of interleaved rows. */
        INTERLEAVED
    }

    public static CpuSettings reference() {
        return new CpuSettings(false, 1, false, Schedule.DIRECT, null, chunkCellsProperty());
    }

    public static CpuSettings tuned(int sharers) {
        String tile = System.getProperty("heddle.cpu.tile");
        return new CpuSettings(
                true,
                property(
                        "heddle.cpu.threads",
                        Math.max(1, Runtime.getRuntime().availableProcessors() / sharers),
                        MAX_THREADS),
                ModuleLayer.boot().findModule("jdk.incubator.vector").isPresent(),
                schedule(System.getProperty("heddle.schedule", "")),
                tile == null ? null : tile(tile),
                chunkCellsProperty());
    }

    /** The same with the schedule of this name, unless one is forced already. */
    public CpuSettings orSchedule(String name) {
        return schedule == Schedule.CHOSEN
                ? new CpuSettings(optimised, threads, vectors, schedule(name), tile, chunkCells)
                : this;
    }

    /** Other names are those of a GPU's schedules. */
    private static Schedule schedule(String name) {
        return switch (name) {
            case "direct" -> Schedule.DIRECT;
            case "temporal" -> Schedule.TEMPORAL;
            case "interleaved" -> Schedule.INTERLEAVED;
            default -> Schedule.CHOSEN;
        };
    }

    private static int chunkCellsProperty() {
        return property("heddle.cpu.chunk", 1 << 30, 1 << 30);
    }

    private static TileShape tile(String text) {
        String[] sizes = text.split(",", -1);
        if (sizes.length != 4) {
            throw new IllegalArgumentException("heddle.cpu.tile is '" + text + "', not steps,planes,rows,columns");
        }
        return new TileShape(
                number("heddle.cpu.tile's steps", sizes[0], TileShape.MAX_DEPTH),
                number("heddle.cpu.tile's planes", sizes[1], Integer.MAX_VALUE),
                number("heddle.cpu.tile's rows", sizes[2], 4096),
                number("heddle.cpu.tile's columns", sizes[3], Scratch.MAX_RUN));
    }

    private static int property(String name, int otherwise, int most) {
        String text = System.getProperty(name);
        return text == null ? otherwise : number(name, text, most);
    }

    private static int number(String name, String text, int most) {
        long value = text.strip().matches("[0-9]{1,10}") ? Long.parseLong(text.strip()) : 0;
        if (value < 1 || value > most) {
            throw new IllegalArgumentException(name + " is '" + text + "', not a whole number from 1 to " + most);
        }
        return (int) value;
    }
}
