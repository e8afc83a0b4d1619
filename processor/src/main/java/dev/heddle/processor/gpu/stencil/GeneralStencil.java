package dev.heddle.processor.gpu.stencil;

import static dev.heddle.processor.lowering.Loops.invoke;

import dev.heddle.processor.gpu.thread.LiveValues;
import dev.heddle.processor.gpu.thread.Scheduled;
import dev.heddle.processor.gpu.tile.PatchBudget;
import dev.heddle.processor.gpu.tile.ThreadBox;
import dev.heddle.processor.gpu.tile.Tile;
import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Kernel;
import dev.heddle.processor.ir.loop.LoopFunction;
import dev.heddle.processor.lowering.KernelCode;
import dev.heddle.processor.lowering.Parameters;
import dev.heddle.runtime.format.GpuModule.Schedule;
import dev.heddle.runtime.format.GpuModule.Size;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** One element a thread, with every read checked: right for any body, view and region. */
public final class GeneralStencil {
    private GeneralStencil() {}

    public static Scheduled build(KernelCode kernel) {
        Builder code = new Builder();
        Parameters parameters = kernel.parameters();
        ThreadBox.ifPresent(code, parameters, Collections.nCopies(kernel.rank(), 1), offsets -> {
            List<Expr> indices = parameters.indices(offsets);
            parameters.storeOutputs(code, indices, invoke(code, "value", element(kernel), indices));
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

    /** A body that keeps too many values is computed in another order, if that keeps fewer. */
    private static LoopFunction element(KernelCode kernel) {
        Kernel general = kernel.forms().general();
        int registers = LiveValues.registers(general.body());
        if (PatchBudget.allowsLiveValues(registers)) {
            return kernel.general();
        }
        Body late = LiveValues.computeLate(general.body());
        return LiveValues.registers(late) < registers
                ? new LoopFunction(
                        "element", general.indices(), kernel.lowering().lower(late, kernel.nothing()))
                : kernel.general();
    }
}
