package dev.heddle.runtime.mpi.grid;

import dev.heddle.runtime.backend.Command;
import dev.heddle.runtime.backend.Launch;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.fusion.Access;
import dev.heddle.runtime.fusion.Footing;
import dev.heddle.runtime.fusion.Reach;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds <i>slabs</i>: grids that a call updates in step with a part of a larger one, as it does the memory of an absorbing layer.
 * Each cell of a slab is best held where that part is, though most processes then hold none.
 */
final class Slabs {
    /** Reads that stray further from an index, and further than a part of its range, are not in step with it. */
    private static final int WIDEST_STENCIL = 16;

    private static final int STRAYING_SHARE = 8;

    private Slabs() {}

    /** The slabs of a stencil or sweep, with the blocks that suit each. */
    static Map<SplitStorage, Blocks> of(Launch launch) {
        List<SplitStorage> arrays =
                launch.arrays().stream().map(SplitStorage::of).toList();
        List<SplitStorage> outputs = launch.outputs().stream()
                .filter(Objects::nonNull)
                .map(SplitStorage::of)
                .toList();
        List<SplitStorage> updated = outputs.stream()
                .filter(grid -> arrays.contains(grid)
                        && Stream.concat(arrays.stream(), outputs.stream()).anyMatch(host -> mayHost(host, grid)))
                .toList();
        Map<SplitStorage, Blocks> slabs = new LinkedHashMap<>();
        if (updated.isEmpty()) {
            return slabs;
        }
        Footing footing = Footing.of(
                new Command.Run(launch),
                null,
                storage -> ((SplitStorage) storage).whole().shape());
        for (Access slab : footing.accesses()) {
            if (slab.writes() && updated.contains(grid(slab))) {
                // What is written lies exactly at the elements.
                footing.accesses().stream()
                        .filter(host -> mayHost(grid(host), grid(slab)))
                        .sorted(Comparator.comparing(host -> !host.writes()))
                        .flatMap(host -> within(host, slab).stream())
                        .findFirst()
                        .ifPresent(blocks -> slabs.put(grid(slab), blocks));
            }
        }
        return slabs;
    }

    private static boolean mayHost(SplitStorage host, SplitStorage slab) {
        return host.size() >= 2 * slab.size();
    }

    /** Empty unless the slab has an axis for each along which the host is cut, in their order. */
    private static Optional<Blocks> within(Access host, Access slab) {
        Blocks around = grid(host).blocks();
        View cells = grid(slab).whole();
        int[] counts = new int[cells.rank()];
        Arrays.fill(counts, 1);
        int[] frame = cells.shape();
        int[] origin = new int[cells.rank()];
        int last = -1;
        for (int cut : around.cutAxes()) {
            Reach there = host.axes().get(cut);
            int axis = IntStream.range(0, cells.rank())
                    .filter(own ->
                            there.index() != Reach.NONE && slab.axes().get(own).index() == there.index())
                    .findFirst()
                    .orElse(-1);
            if (axis <= last
                    || there.most() - there.least() > Math.max(WIDEST_STENCIL, cells.extent(axis) / STRAYING_SHARE)) {
                return Optional.empty();
            }
            long start = around.origin(cut)
                    + (there.least() + there.most()) / 2
                    - slab.axes().get(axis).least();
            if (start <= -cells.extent(axis) || start >= around.frame(cut)) {
                return Optional.empty();
            }
            counts[axis] = around.count(cut);
            frame[axis] = around.frame(cut);
            origin[axis] = (int) start;
            last = axis;
        }
        return Optional.of(new Blocks(cells.shape(), counts, frame, origin)).filter(Blocks::areOfSlab);
    }

    private static SplitStorage grid(Access access) {
        return (SplitStorage) access.storage();
    }
}
