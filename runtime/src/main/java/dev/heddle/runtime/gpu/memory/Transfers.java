package dev.heddle.runtime.gpu.memory;

import dev.heddle.runtime.backend.HostCells;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.driver.Context;
import dev.heddle.runtime.driver.Staging;
import java.util.ArrayList;
import java.util.List;

/** Moves cells between host and device through two pinned areas, so that one travels while the host uses the other. */
public final class Transfers {
    private static final int AREA_BYTES = 4 << 20;

    private final Context context;
    private final DeviceMemory memory;
    private final ViewCopies copies;
    private final List<Staging> areas = new ArrayList<>();
    private int turn;

    public Transfers(Context context, DeviceMemory memory, ViewCopies copies) {
        this.context = context;
        this.memory = memory;
        this.copies = copies;
    }

    public void upload(HostCells source, View target) {
        if (!target.isContiguous()) {
            try (Temporaries temporaries = new Temporaries(memory)) {
                View dense = temporaries.like(target);
                upload(source, dense);
                copies.copy(dense, target);
            }
            return;
        }
        int width = target.type().bytes();
        for (long start = 0; start < target.size(); start += AREA_BYTES / width) {
            Staging area = nextArea();
            int count = chunk(target, start);
            source.get(start, area.await(), count);
            area.upload(GpuStorage.of(target).buffer(), (target.offset() + start) * width, count * width);
        }
    }

    public void download(View source, HostCells target) {
        if (!source.isContiguous()) {
            try (Temporaries temporaries = new Temporaries(memory)) {
                View dense = temporaries.like(source);
                copies.copy(source, dense);
                download(dense, target);
            }
            return;
        }
        Staging arriving = request(source, 0);
        for (long start = 0; start < source.size(); ) {
            Staging area = arriving;
            int count = chunk(source, start);
            if (start + count < source.size()) {
                arriving = request(source, start + count);
            }
            target.put(start, area.await(), count);
            start += count;
        }
    }

    private Staging request(View source, long start) {
        int width = source.type().bytes();
        Staging area = nextArea();
        area.download(GpuStorage.of(source).buffer(), (source.offset() + start) * width, chunk(source, start) * width);
        return area;
    }

    private static int chunk(View view, long start) {
        return (int) Math.min(AREA_BYTES / view.type().bytes(), view.size() - start);
    }

    private Staging nextArea() {
        if (areas.size() == turn) {
            areas.add(context.staging(AREA_BYTES));
        }
        Staging area = areas.get(turn);
        turn = 1 - turn;
        return area;
    }
}
