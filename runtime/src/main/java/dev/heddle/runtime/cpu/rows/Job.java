package dev.heddle.runtime.cpu.rows;

import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.Launch;
import dev.heddle.runtime.cpu.binary.NativeCode;
import dev.heddle.runtime.cpu.machine.Caches;
import dev.heddle.runtime.cpu.machine.CallQueue;
import dev.heddle.runtime.cpu.machine.Workspace;
import dev.heddle.runtime.cpu.storage.HeapView;
import dev.heddle.runtime.format.CpuModule;
import dev.heddle.runtime.format.ElementType;
import dev.heddle.runtime.format.KernelDescriptor;
import dev.heddle.runtime.spi.cpu.Gather;
import dev.heddle.runtime.spi.cpu.Strip;
import dev.heddle.runtime.spi.cpu.TapLine;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A launch, with what all of its threads need worked out once. */
public final class Job {
    public final CpuKernel kernel;
    public final Launch launch;
    public final KernelDescriptor descriptor;
    public final Box space;
    public final HeapView[] arrays;
    final Gather[] gathers;

    /** Null where a result is discarded. The coordinates of a listed scatter count as its first results. */
    public final @Nullable HeapView[] outputs;

    public final List<ElementType> resultTypes;

    /** The elements none of whose taps crosses an edge that throws. */
    public final Box safe;

    /** Whether a tap's array is empty. No line can stand for that, so the body as written has to run. */
    public final boolean tapsNothing;

    /** Whether an output is also an array, which the kernel must then finish reading first. */
    public final boolean inPlace;

    /** Whether that array has bytes and other reads too. Native code may then compute a vector again after storing it. */
    public final boolean overwritesGuessedBytes;

    /** The tap that the body does nothing but return for each result, or null. */
    final @Nullable PassedTap[] passedTaps;

    /** Whether it runs as native code, which needs each grid in one array. */
    public final boolean isNative;

    /** The elements none of whose taps crosses any edge. */
    final Box inside;

    /** The elements whose taps cross no edge that throws, and any other by less than the array's extent. */
    final Box withinOneFold;

    /** Whether no tap leaves its array, and each array is one Java array with dense rows. */
    private final boolean tapsInPlace;

    final EntryChoice entries;

    /** Null unless it is native. */
    public final @Nullable Lead lead;

    private final @Nullable Chosen chosen;

    record PassedTap(int line, int offset) {}

    /** The entries for one index space of a binding. */
    record Chosen(Box space, List<EntryChoice.Tapped> tapped, Lead lead) {}

    /**
     * The entry that computes most of the elements.
     *
     * @param cost of them all, as a {@link CpuModule.Cost}
     */
    public record Lead(NativeEntry entry, double cost) {}

    /** The launch's views have been {@linkplain HeapStorage#admit admitted}. */
    public Job(CpuKernel kernel, Launch launch) {
        this.kernel = kernel;
        this.launch = launch;
        descriptor = launch.descriptor();
        space = launch.space();
        Binding binding = Binding.of(kernel, launch);
        arrays = binding.arrays;
        gathers = binding.gathers;
        outputs = binding.outputs;
        resultTypes = binding.resultTypes;
        inPlace = binding.inPlace;
        overwritesGuessedBytes = binding.overwritesGuessedBytes;
        isNative = binding.isWhole && kernel.code() instanceof NativeCode.Loaded;
        tapsNothing = binding.tapsNothing;
        safe = binding.safe;
        inside = binding.inside;
        withinOneFold = binding.withinOneFold;
        tapsInPlace = binding.hasDenseTaps && inside.contains(space);
        passedTaps = binding.passedTaps;
        entries = new EntryChoice(this);
        Chosen known = binding.lastChosen;
        if (isNative && (known == null || !known.space.contains(space) || !space.contains(known.space))) {

            List<EntryChoice.Tapped> tapped = entries.tapped(leadsToStrips());
            known = new Chosen(space, tapped, entries.lead(tapped, kernel.threads));
            binding.lastChosen = known;
        }
        chosen = known;
        lead = known == null ? null : known.lead;
    }

    /** Whether it is a reduction that one entry computes like a stencil, with a total in each lane. */
    public boolean foldsInLanes() {
        return lead != null && lead.entry().schedule() == CpuModule.Schedule.MASKED_FOLD;
    }

    /** As {@link EntryChoice#tapped}. */
    List<EntryChoice.Tapped> tapped(boolean toStrips) {
        return chosen != null && toStrips == leadsToStrips() ? chosen.tapped : entries.tapped(toStrips);
    }

    private boolean leadsToStrips() {
        return !descriptor.kind().isStencilOrSweep();
    }

    /** The elements along an index that are best not parted. */
    public int unit(int index) {
        return lead == null
                ? 1
                : foldsInLanes() && folds(index)
                        ? space.extent(index)
                        : lead.entry().unit(index);
    }

    /** Whether the code of an element also puts it into the cell that it names. */
    boolean placesElements() {
        return descriptor.kind().placesElements() && !descriptor.placing().isListed();
    }

    /** A thread's queue, with the scratch memory that the job's native code needs. */
    public CallQueue calls(Workspace workspace) {
        workspace.calls().reserveScratch(descriptor.cpu().scratch());
        return workspace.calls();
    }

    /** What one element moves of the grids that have a cell for each. */
    public int cellBytes() {
        int bytes = 0;
        for (int array = 0; array < arrays.length; array++) {
            boolean read = descriptor.arrays().get(array).access() != KernelDescriptor.Access.NONE;
            bytes += read && arrays[array].view().rank() == rank()
                    ? arrays[array].type().bytes()
                    : 0;
        }
        for (HeapView output : outputs) {
            bytes += output == null || inPlace ? 0 : output.type().bytes();
        }
        return Math.max(1, bytes);
    }

    /** Whether its stores had better bypass the caches. */
    public boolean outgrowsCaches() {
        return !inPlace && Caches.isOutgrownBy(space.size(), cellBytes());
    }

    public int rank() {
        return space.rank();
    }

    public boolean folds(int index) {
        return descriptor.indices().get(index).folded();
    }

    /** Whether every element is a tap, and every run of them lies side by side in its array. */
    public boolean passesTapsInPlace() {
        boolean passes = tapsInPlace && !Arrays.asList(passedTaps).contains(null);
        // A line is bound at the element's own column, even if no tap reads that.
        for (TapLine line : kernel.lines()) {
            passes &= space.lower(rank() - 1) >= 0
                    && space.upper(rank() - 1)
                            <= gathers[line.array()].length(line.outer().size());
        }
        return passes;
    }

    /** Whether {@link #bindOutputs} binds every result of every run to its output. */
    public boolean needsNoRelay() {
        return !inPlace && Arrays.stream(outputs).allMatch(output -> output != null && output.isOneDenseArray());
    }

    /** How far all taps move in their arrays when an index grows by one; -1 if they differ or are not in place. */
    public int tapStride(int index) {
        long common = -1;
        for (int number = 0; tapsInPlace && number < kernel.lines().size(); number++) {
            TapLine line = kernel.lines().get(number);
            long stride = 0;
            for (int axis = 0; axis < line.outer().size(); axis++) {
                stride += line.outer().get(axis).index() == index
                        ? arrays[line.array()].view().stride(axis)
                        : 0;
            }
            if (stride > Integer.MAX_VALUE || (number > 0 && stride != common)) {
                return -1;
            }
            common = stride;
        }
        return (int) common;
    }

    /**
     * Points a strip at a run of each output, or at the relay for one that is discarded.
     *
     * @return false if the run has to be put into the relay and then {@link #write written}
     */
    public boolean bindOutputs(Strip target, Strip relay, int[] index, int count) {
        for (int result = 0; result < outputs.length; result++) {
            HeapView output = outputs[result];
            if (output == null) {
                target.set(result, relay.arrays[result], 0);
            } else if (!inPlace && output.isDirect(output.cell(index), count)) {
                output.bind(target, result, output.cell(index));
            } else {
                return false;
            }
        }
        return true;
    }

    public void write(Strip values, int[] index, int count) {
        for (int result = 0; result < outputs.length; result++) {
            HeapView output = outputs[result];
            if (output != null) {
                output.write(output.cell(index), values.arrays[result], values.at[result], count);
            }
        }
    }
}
