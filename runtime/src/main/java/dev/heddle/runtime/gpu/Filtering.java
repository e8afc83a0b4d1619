package dev.heddle.runtime.gpu;

import dev.heddle.runtime.backend.Backend;
import dev.heddle.runtime.backend.Launch;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.format.ElementType;
import dev.heddle.runtime.gpu.fold.FilterPlan;
import dev.heddle.runtime.gpu.launch.LoadedKernel;
import dev.heddle.runtime.gpu.launch.Plan;
import dev.heddle.runtime.gpu.stream.GpuStream;
import dev.heddle.runtime.gpu.stream.Streams;
import dev.heddle.runtime.host.NestedArray;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;

/** Takes a filter through its {@link FilterPlan}. Between the launches the host waits for the counts, and adds them up. */
record Filtering(Backend device, Streams streams, LoadedKernel kernel, Launch call) {
    void run(IntFunction<View> result) {
        int[] cells = {FilterPlan.mostCells(call)};
        View marks = View.dense(device.allocate(ElementType.INT, cells, false), cells);
        try {
            List<FilterPlan> planned = new ArrayList<>(1);
            try (GpuStream stream = streams.enter()) {
                stream.run(kernel, into(marks), 0, (launcher, placed, temporaries, copies) -> {
                    planned.add(FilterPlan.of(kernel, placed));
                    launcher.run(kernel, planned.get(0).mark(), placed);
                });
            }
            FilterPlan plan = planned.get(0);
            View counts = marks.slice(0, 0, plan.tiles(), 1);
            int[] places = new int[plan.tiles()];
            device.download(counts, NestedArray.of(places));
            int passed = 0;
            for (int tile = 0; tile < places.length; tile++) {
                int count = places[tile];
                places[tile] = passed;
                passed += count;
            }
            View indices = result.apply(passed);
            if (passed > 0) {
                device.upload(NestedArray.of(places), counts);
                compact(plan.compact(), into(marks, indices));
            }
        } finally {
            device.free(marks.storage());
        }
    }

    private void compact(Plan plan, Launch launch) {
        try (GpuStream stream = streams.enter()) {
            stream.run(
                    kernel, launch, 0, (launcher, placed, temporaries, copies) -> launcher.run(kernel, plan, placed));
        }
    }

    private Launch into(View... outputs) {
        return call.with(call.arrays(), call.scalars(), new ArrayList<>(List.of(outputs)));
    }
}
