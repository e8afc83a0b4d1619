package dev.heddle.processor.gpu.sweep;

import static dev.heddle.processor.lowering.Loops.ZERO;

import dev.heddle.processor.gpu.thread.Scheduled;
import dev.heddle.processor.gpu.tile.PatchBudget;
import dev.heddle.processor.gpu.tile.ThreadBox;
import dev.heddle.processor.gpu.tile.Tile;
import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Gathering;
import dev.heddle.processor.ir.loop.LoopFunction;
import dev.heddle.processor.lowering.KernelCode;
import dev.heddle.processor.lowering.Offsets;
import dev.heddle.processor.lowering.Parameters;
import dev.heddle.processor.lowering.SweptAxis;
import dev.heddle.runtime.format.Argument.Kind;
import dev.heddle.runtime.format.GpuModule.Schedule;
import dev.heddle.runtime.format.GpuModule.Size;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/**
 * One line a thread, with every read checked: right for any body, view and region. Along an outer index, neighbouring
 * threads have neighbouring cells. The host lays the threads over the elements at the lower end of the swept index.
 */
public final class GeneralSweep {
    private GeneralSweep() {}

    public static Scheduled build(KernelCode kernel, Gathering.Sweep sweep) {
        Builder code = new Builder();
        Parameters parameters = kernel.parameters();
        LoopFunction element = Line.element(kernel, kernel.forms().general().body(), List.of());
        ThreadBox.ifPresent(code, parameters, Collections.nCopies(kernel.rank(), 1), offsets -> {
            Line line = new Line(code, kernel, sweep, offsets, Const.TRUE);
            new SweptAxis(code, parameters, sweep)
                    .each(ZERO, parameters.get(Kind.SPACE_EXTENT, sweep.along()), offset -> {
                        List<Expr> indices = parameters.indices(Offsets.with(offsets, sweep.along(), offset));
                        parameters.storeOutputs(code, indices, line.advance(element, indices, List.of()));
                    });
        });
        Map<Size, Integer> sizes = Map.of(
                Size.THREADS,
                Tile.THREADS,
                Size.RESIDENT_BLOCKS,
                1,
                Size.INSTRUCTIONS,
                PatchBudget.instructions(kernel.forms()));
        return new Scheduled(Schedule.GENERAL, sizes, List.of(), code.statements());
    }
}
