package dev.heddle.runtime.gpu.memory;

import dev.heddle.runtime.backend.HostCells;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.driver.Staging;
import dev.heddle.runtime.gpu.order.Timeline;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Moves cells between host and device through two pinned areas, so that one travels while the host uses the other. */
public final class Transfers {
    private static final int AREA_BYTES = 4 << 20;

    /** Each thread has its own areas, and one that moves little should not pin much. */
    private static final int SMALL_AREA_BYTES = 64 << 10;

    private final Timeline timeline;
    private final DeviceMemory memory;
    private final ViewCopies copies;

    /** Two small ones and two large ones. */
    private final @Nullable Staging[] areas = new Staging[4];

    private int turn;

    public Transfers(Timeline timeline, DeviceMemory memory, ViewCopies copies) {
        this.timeline = timeline;
        this.memory = memory;
        this.copies = copies;
    }

    public void upload(HostCells source, View target) {
        long start = 0;
        for (View slab : slabs(target)) {
            Staging area = nextArea(slab);
            source.get(start, area.await(), (int) slab.size());
            start += slab.size();
            try (Temporaries temporaries = new Temporaries(memory, timeline)) {
                View run = slab.isContiguous() ? slab : temporaries.packedLike(slab);
                area.upload(
                        GpuStorage.of(run).buffer(), run.offset() * run.type().bytes(), bytes(run));
                if (!slab.isContiguous()) {
                    copies.copy(run, slab);
                }
            }
        }
    }

    public void download(View source, HostCells target) {
        List<View> slabs = slabs(source);
        Staging arriving = request(slabs.get(0));
        long start = 0;
        for (int i = 0; i < slabs.size(); i++) {
            Staging area = arriving;
            if (i + 1 < slabs.size()) {
                arriving = request(slabs.get(i + 1));
            }
            target.put(start, area.await(), (int) slabs.get(i).size());
            start += slabs.get(i).size();
        }
    }

    private Staging request(View slab) {
        Staging area = nextArea(slab);
        try (Temporaries temporaries = new Temporaries(memory, timeline)) {
            View run = slab.isContiguous() ? slab : temporaries.packedLike(slab);
            if (!slab.isContiguous()) {
                copies.copy(slab, run);
            }
            area.download(GpuStorage.of(run).buffer(), run.offset() * run.type().bytes(), bytes(run));
        }
        return area;
    }

    /** Cuts a view, in row-major order, into parts that fit an area. One with gaps needs no more room than that to be packed. */
    private static List<View> slabs(View view) {
        long most = AREA_BYTES / view.type().bytes();
        if (view.size() <= most) {
            return List.of(view);
        }
        int axis = 0;
        while (view.extent(axis) == 1) {
            axis++;
        }
        int extent = view.extent(axis);
        long step = Math.max(1, most / (view.size() / extent));
        List<View> slabs = new ArrayList<>();
        for (long from = 0; from < extent; from += step) {
            slabs.addAll(slabs(view.slice(axis, (int) from, (int) Math.min(extent, from + step), 1)));
        }
        return slabs;
    }

    private static int bytes(View slab) {
        return (int) slab.size() * slab.type().bytes();
    }

    private Staging nextArea(View slab) {
        boolean small = bytes(slab) <= SMALL_AREA_BYTES;
        turn = 1 - turn;
        int place = turn + (small ? 0 : 2);
        Staging area = areas[place];
        if (area == null) {
            area = new Staging(timeline.queue(), small ? SMALL_AREA_BYTES : AREA_BYTES);
            areas[place] = area;
        }
        return area;
    }
}
