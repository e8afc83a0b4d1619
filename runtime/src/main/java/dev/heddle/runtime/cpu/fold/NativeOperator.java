package dev.heddle.runtime.cpu.fold;

import dev.heddle.runtime.cpu.machine.Caches;
import dev.heddle.runtime.cpu.machine.CallQueue;
import dev.heddle.runtime.cpu.machine.Workspace;
import dev.heddle.runtime.cpu.rows.Job;
import dev.heddle.runtime.cpu.rows.NativeEntry;
import dev.heddle.runtime.cpu.storage.Strips;
import dev.heddle.runtime.format.Argument;
import dev.heddle.runtime.format.CpuModule;
import dev.heddle.runtime.format.CpuModule.Schedule;
import dev.heddle.runtime.spi.cpu.Strip;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The operator as machine code. Its loads and stores may overrun a strip by a vector, for which each has room. */
final class NativeOperator implements Operator, NativeEntry.Arguments {
    /** Shorter rows are folded side by side. */
    private static final int LEAST_LONG_ROW = 32;

    private static final int PREFETCH_BYTES = 512;

    /** What a value costs a call, in operations. */
    private static final int VALUE_WORK = 16;

    private final Job job;
    private final CallQueue calls;
    private final Strip identity;
    private final Strip shifted;
    private final boolean streams;

    // The arguments of the call at hand.
    private final Strip[] operands = new Strip[2];
    private final int[] extents = new int[2];
    private final int[] strides = new int[2];
    private Strip output;
    private boolean continues;
    private int prefetch;

    NativeOperator(Job job, Workspace workspace) {
        this.job = job;
        calls = job.calls(workspace);
        identity = Strips.allocate(job.resultTypes, 1);
        Strips.fillWithIdentity(job.descriptor, identity, 1);
        shifted = new Strip(job.resultTypes.size());
        output = shifted;
        streams = job.descriptor.kind().isScan()
                && job.needsNoRelay()
                && Caches.isOutgrownBy(
                        job.space.size(), 2 * job.resultTypes.get(0).bytes());
    }

    @Override
    public void combine(Strip left, Strip right, Strip target, int count) {
        if (count <= CpuModule.LONGEST_FOLD) {
            operands[1] = right;
            call(Schedule.COMBINE, left, count, 1, target);
            return;
        }
        // A histogram's bins may be too many for one short call.
        int half = count / 2;
        combine(left, right, target, half);
        combine(after(left, half), after(right, half), after(target, half), count - half);
    }

    @Override
    public void foldRows(Strip values, int distance, int rows, int width, Strip target, int at) {
        strides[0] = distance;
        strides[1] = 1;
        prefetch = PREFETCH_BYTES / job.resultTypes.get(0).bytes();
        boolean along = (width >= LEAST_LONG_ROW || rows == 1) && job.kernel.entry(Schedule.FOLD_ALONG) != null;
        call(
                along ? Schedule.FOLD_ALONG : Schedule.FOLD_ACROSS,
                values,
                rows,
                width,
                Strips.shifted(target, at, shifted));
    }

    @Override
    public void foldElements(Strip elements, int count, Strip target) {
        if (job.kernel.entry(Schedule.FOLD_ELEMENTS) == null) {
            foldRows(elements, 0, 1, count, target, 0);
        } else {
            call(Schedule.FOLD_ELEMENTS, elements, 1, count, target);
        }
    }

    @Override
    public boolean readsComponent(int component) {
        NativeEntry entry = job.kernel.entry(Schedule.FOLD_ELEMENTS);
        return entry == null || entry.takes(new Argument(Argument.Kind.OPERAND, component, 0));
    }

    @Override
    public void foldColumns(Strip values, int distance, int rows, int width, Strip target) {
        strides[0] = 1;
        prefetch = PREFETCH_BYTES / job.resultTypes.get(0).bytes();
        strides[1] = distance;
        call(Schedule.FOLD_ACROSS, values, width, rows, target);
    }

    @Override
    public int rowsAtOnce() {
        return entry(Schedule.FOLD_ACROSS).rows();
    }

    @Override
    public void scan(Strip source, int count, @Nullable Strip carry, Strip target, int next) {
        prefetch = next;
        continues = carry != null;
        operands[1] = carry == null ? identity : carry;
        call(Schedule.SCAN, source, count, 1, target);
    }

    @Override
    public long value(Argument argument) {
        int of = argument.of();
        int axis = argument.axis();
        return switch (argument.kind()) {
            case OPERAND -> calls.memory(operands[axis].arrays[of]);
            case OPERAND_OFFSET -> operands[axis].at[of];
            case OPERAND_STRIDE -> strides[axis];
            case EXTENT -> extents[axis];
            case OUTPUT -> calls.memory(output.arrays[of]);
            case OUTPUT_OFFSET -> output.at[of];
            case CONTINUES -> continues ? 1 : 0;
            case STREAMS -> streams ? 1 : 0;
            case PREFETCH -> prefetch;
            default -> throw new IllegalStateException("An operator has no " + argument);
        };
    }

    private void call(Schedule schedule, Strip source, int first, int second, Strip target) {
        operands[0] = source;

        extents[0] = first;
        extents[1] = second;
        output = target;
        NativeEntry entry = entry(schedule);
        entry.call(
                calls,
                this,
                (long) first
                        * second
                        * (VALUE_WORK + job.descriptor.cpu().element().operations() / entry.lanes()));
        calls.finish();
    }

    private static Strip after(Strip strip, int cells) {
        return Strips.shifted(strip, cells, new Strip(strip.at.length));
    }

    private NativeEntry entry(Schedule schedule) {
        return Objects.requireNonNull(job.kernel.entry(schedule));
    }
}
