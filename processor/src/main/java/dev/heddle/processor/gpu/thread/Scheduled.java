package dev.heddle.processor.gpu.thread;

import dev.heddle.processor.ir.Stmt;
import dev.heddle.runtime.format.GpuModule.Fusion;
import dev.heddle.runtime.format.GpuModule.Schedule;
import dev.heddle.runtime.format.GpuModule.Size;
import java.util.List;
import java.util.Map;

/** An entry as a schedule builds it, with what the host must know to launch it. See {@link GpuModule.Entry}. */
public record Scheduled(
        Schedule schedule, Map<Size, Integer> sizes, List<Integer> slot, Fusion fusion, List<Stmt> statements)
        implements Offer {
    public Scheduled(Schedule schedule, Map<Size, Integer> sizes, List<Integer> slot, List<Stmt> statements) {
        this(schedule, sizes, slot, Fusion.NONE, statements);
    }
}
