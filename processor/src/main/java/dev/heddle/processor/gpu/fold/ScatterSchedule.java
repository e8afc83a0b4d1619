package dev.heddle.processor.gpu.fold;

import static dev.heddle.processor.lowering.Loops.within;

import dev.heddle.processor.gpu.thread.Atomics;
import dev.heddle.processor.gpu.thread.Scheduled;
import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.loop.LoopFunction;
import dev.heddle.processor.lowering.KernelCode;
import dev.heddle.processor.lowering.Parameters;
import dev.heddle.runtime.format.Argument.Kind;
import dev.heddle.runtime.format.GpuModule.Schedule;
import java.util.List;
import java.util.Map;

/** Stores each element's value where it says. The components of a record are stored under a lock, and so stay together. */
public final class ScatterSchedule {
    private static final int STORE_COST = 10;
    private static final int LOCK_COST = 200;

    private ScatterSchedule() {}

    public static Scheduled build(KernelCode kernel) {
        Builder code = new Builder();
        Parameters parameters = kernel.parameters();
        boolean single = parameters.outputTypes().size() == 1;
        LoopFunction place = Placements.function(
                "place",
                kernel,
                code,
                (position, values) -> code.when(
                        Placements.isListed(kernel) ? Const.TRUE : within(position.get(0), parameters.get(Kind.BINS)),
                        () -> {
                            List<Atomics.Cell> cells = Placements.outputCells(code, parameters, position);
                            if (single) {
                                Placements.storeAll(code, cells, values);
                            } else {
                                Placements.locked(
                                        code, parameters, position, () -> Placements.storeAll(code, cells, values));
                            }
                        }));
        TileShape shape = TileShape.of(
                kernel, kernel.rank() - 1, new TileShape.Demands(List.of(), single ? STORE_COST : LOCK_COST));
        Placements.visit(code, kernel, shape, place, null);
        return shape.scheduled(Schedule.SCATTER, Map.of(), code.statements());
    }
}
