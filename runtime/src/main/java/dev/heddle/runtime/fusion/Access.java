package dev.heddle.runtime.fusion;

import dev.heddle.runtime.backend.Storage;
import dev.heddle.runtime.backend.View;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * What a call reads or writes of one storage.
 *
 * @param name of the argument, for the profiler
 * @param axes one for each of the storage's own
 * @param isTight whether code that loads a cell before it knows that Java reads it stays within the same reach
 */
public record Access(Storage storage, String name, boolean writes, List<Reach> axes, boolean isTight) {
    /**
     * Takes a view of a storage with this shape.
     *
     * @param inView the reach along each axis of the view
     */
    static Access of(View view, int[] shape, String name, boolean writes, boolean isTight, IntFunction<Reach> inView) {
        long[] strides = View.dense(view.storage(), shape).strides();
        long[] start = new long[shape.length];
        List<Reach> axes = new ArrayList<>();
        for (int axis = 0; axis < shape.length; axis++) {
            long rest = axis == 0 ? view.offset() : Math.floorMod(view.offset(), strides[axis - 1]);
            start[axis] = Math.floorDiv(rest, strides[axis]);
            axes.add(Reach.fixed(start[axis], start[axis]));
        }
        boolean[] taken = new boolean[shape.length];
        for (int axis = 0; axis < view.rank(); axis++) {
            int own = 0;
            while (strides[own] > view.stride(axis)) {
                own++;
            }
            long step = view.stride(axis) / strides[own];
            if (view.extent(axis) == 1) {
                continue;
            } else if (taken[own]
                    || step * strides[own] != view.stride(axis)
                    || (own > 0 && start[own] + step * (view.extent(axis) - 1) >= shape[own])) {
                // Only a reshaped view cuts across the storage's rows.
                return new Access(
                        view.storage(),
                        name,
                        writes,
                        IntStream.of(shape)
                                .mapToObj(extent -> Reach.fixed(0, extent - 1))
                                .toList(),
                        false);
            }
            taken[own] = true;
            axes.set(own, inView.apply(axis).placed(start[own], step));
        }
        return new Access(view.storage(), name, writes, axes, isTight);
    }

    /** The storage in which some call may write a cell that another touches. No other orders any. */
    public static Set<Storage> contested(List<Footing> calls) {
        IdentityHashMap<Storage, List<Access>> earlier = new IdentityHashMap<>();
        Set<Storage> contested = new HashSet<>();
        for (Footing call : calls) {
            for (Access access : call.accesses()) {
                if (!contested.contains(access.storage)
                        && earlier.getOrDefault(access.storage, List.of()).stream()
                                .anyMatch(access::conflictsWith)) {
                    contested.add(access.storage);
                }
            }
            for (Access access : call.accesses()) {
                List<Access> known = earlier.computeIfAbsent(access.storage, first -> new ArrayList<>());
                if (!contested.contains(access.storage) && !known.contains(access)) {
                    known.add(access);
                }
            }
        }
        return contested;
    }

    /** Of the least box around its cells. */
    public double bytes() {
        double bytes = storage.type().bytes();
        for (Reach axis : axes) {
            bytes *= (double) axis.width();
        }
        return bytes;
    }

    private boolean conflictsWith(Access other) {
        boolean conflicts = writes || other.writes;
        for (int axis = 0; conflicts && axis < axes.size(); axis++) {
            conflicts = axes.get(axis).first() <= other.axes.get(axis).last()
                    && other.axes.get(axis).first() <= axes.get(axis).last();
        }
        return conflicts;
    }
}
