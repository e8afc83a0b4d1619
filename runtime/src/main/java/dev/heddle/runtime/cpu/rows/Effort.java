package dev.heddle.runtime.cpu.rows;

import dev.heddle.runtime.cpu.machine.Workers;
import dev.heddle.runtime.cpu.storage.HeapView;
import dev.heddle.runtime.format.CpuModule;
import dev.heddle.runtime.format.ElementType;
import java.util.OptionalInt;

/**
 * How much work a job is, counted in elements of the cheapest kind, which only wait for memory.
 *
 * <p>Nothing tells how often a body's loops go round, so such a job counts as long, unless the last call of its kernel
 * had the same sizes and whole-number arguments, and was brief.
 */
public final class Effort {
    /** What the cheapest element costs: as a {@link CpuModule.Cost}, and in the operations of the JVM form. */
    private static final int NATIVE_ELEMENT = 4;

    private static final int JVM_ELEMENT = 32;

    /** About how long another thread takes to join in. */
    private static final long BRIEF_NANOS = 30_000;

    private static final int MOST_SHORT_SUBTREES = 256;

    private Effort() {}

    public static long of(Job job) {
        long elements = job.space.size();
        double estimate = job.lead != null
                ? job.lead.cost() / NATIVE_ELEMENT
                : (double) elements * job.descriptor.cpu().element().operations() / JVM_ELEMENT;
        boolean unknown = loops(job) && !job.kernel.briefCall.equals(OptionalInt.of(fingerprint(job)));
        return (long) Math.min(1L << 56, Math.max(estimate, (double) elements * (unknown ? Workers.MIN_SHARE : 1)));
    }

    /** The fewest elements that are worth handing to a thread. */
    public static int grain(Job job) {
        return (int) Math.max(1, (double) Workers.MIN_SHARE * (double) job.space.size() / (double) of(job));
    }

    /** The most elements of a fold to take at once: a power of two, and less for costly ones, so that even a few are shared. */
    public static int subtree(Job job) {
        long most =
                Math.max(Math.max(job.unit(job.rank() - 1), 2L * grain(job)), job.space.size() / MOST_SHORT_SUBTREES);
        return Integer.highestOneBit((int) Math.min(CpuModule.LONGEST_FOLD, most));
    }

    /** Whether some elements may take far longer than others. */
    public static boolean loops(Job job) {
        return job.descriptor.cpu().element().loops();
    }

    /** Notes how long a job, or one of its steps, kept its threads busy. */
    public static void record(Job job, long nanos) {
        if (loops(job)) {
            job.kernel.briefCall = nanos < BRIEF_NANOS ? OptionalInt.of(fingerprint(job)) : OptionalInt.empty();
        }
    }

    private static int fingerprint(Job job) {
        long hash = job.space.size();
        for (HeapView array : job.arrays) {
            hash = 31 * hash + array.view().size();
        }
        for (int scalar = 0; scalar < job.launch.scalars().length; scalar++) {
            ElementType type = job.descriptor.scalars().get(scalar).type();
            hash = 31 * hash
                    + (type == ElementType.FLOAT || type == ElementType.DOUBLE
                            ? 0
                            : job.launch.scalars()[scalar]);
        }
        return Long.hashCode(hash);
    }
}
