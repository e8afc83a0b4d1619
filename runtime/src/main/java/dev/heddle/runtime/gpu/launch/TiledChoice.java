package dev.heddle.runtime.gpu.launch;

import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.Launch;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.format.GpuModule.Schedule;
import dev.heddle.runtime.format.GpuModule.Size;
import java.util.List;
import java.util.function.BooleanSupplier;

/** Says whether a call takes the entry that shares operands in tiles, which a thin output fills badly. */
public final class TiledChoice {
    /** The instructions for a read of the general body, with its check and its address. */
    private static final int READ = 10;

    /** Only the kernel knows how long its loops are. Both entries scale alike with that. */
    private static final int TURNS = 256;

    private TiledChoice() {}

    /** A thread of the general entry waits for its loads in every turn, so even a few tiles may be faster. */
    public static boolean forStencil(LoadedKernel kernel, LoadedKernel.Callable tiled, Launch launch) {
        return choose(kernel, launch, List.of(Strategy.GENERAL), () -> beatsGeneral(kernel, tiled, launch));
    }

    private static boolean beatsGeneral(LoadedKernel kernel, LoadedKernel.Callable tiled, Launch launch) {
        LoadedKernel.Callable general = kernel.get(Schedule.GENERAL);
        int threads = general.threads().x();
        Estimates estimates = kernel.estimates(launch);
        double turn = tiled.entry().size(Size.INSTRUCTIONS);
        double alone = Estimates.MEMORY_LATENCY / 2 + Estimates.INSTRUCTION_LATENCY * turn;
        Estimates.Block tile = new Estimates.Block(
                TURNS * turn * elements(tiled), 0, TURNS * turn * tiled.entry().size(Size.SLOTS_PER_THREAD));
        Estimates.Block block = new Estimates.Block(TURNS * plainTurn(tiled) * threads, 0, TURNS * alone);
        return estimates.inBlocks(tiled, tiles(tiled, launch.space()), tile)
                < estimates.inBlocks(general, (launch.space().size() - 1) / threads + 1, block);
    }

    /** Either way a reduction fills the device, so only the instructions count. */
    public static boolean forReduction(LoadedKernel kernel, LoadedKernel.Callable tiled, Launch launch) {
        double computed = (double) tiles(tiled, launch.space()) * elements(tiled);
        return choose(
                kernel,
                launch,
                List.of(Strategy.GENERAL, Strategy.TREE, Strategy.ATOMIC),
                () -> computed * tiled.entry().size(Size.INSTRUCTIONS)
                        < (plainTurn(tiled) + READ) * (double) launch.space().size());
    }

    /** The entry reads the nearest cell in place of one that does not exist, so every array must have some. */
    private static boolean choose(LoadedKernel kernel, Launch launch, List<Strategy> rivals, BooleanSupplier isFaster) {
        return launch.arrays().stream().noneMatch(View::isEmpty)
                && (Strategy.TILED.isForced(kernel)
                        || (kernel.threadsShareCheaply()
                                && rivals.stream().noneMatch(rival -> rival.isForced(kernel))
                                && isFaster.getAsBoolean()));
    }

    public static long tiles(LoadedKernel.Callable tiled, Box box) {
        long tiles = 1;
        for (int axis = 0; axis < box.rank(); axis++) {
            tiles *= (box.extent(axis) - 1) / tiled.entry().slot().get(axis) + 1;
        }
        return tiles;
    }

    /** Of a tile. */
    public static int elements(LoadedKernel.Callable tiled) {
        return tiled.threads().x() * tiled.entry().size(Size.SLOTS_PER_THREAD);
    }

    private static double plainTurn(LoadedKernel.Callable tiled) {
        return tiled.entry().size(Size.INSTRUCTIONS) + READ * tiled.entry().size(Size.LOADS);
    }
}
