package dev.heddle.runtime.gpu.fold;

import dev.heddle.runtime.backend.Launch;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.format.Argument.Kind;
import dev.heddle.runtime.format.Argument.Mode;
import dev.heddle.runtime.format.GpuModule.Schedule;
import dev.heddle.runtime.format.GpuModule.Size;
import dev.heddle.runtime.gpu.launch.Footprint;
import dev.heddle.runtime.gpu.launch.LoadedKernel;
import dev.heddle.runtime.gpu.launch.Pass;
import dev.heddle.runtime.gpu.launch.Plan;
import dev.heddle.runtime.gpu.launch.Strategy;
import dev.heddle.runtime.gpu.launch.Tiling;
import dev.heddle.runtime.gpu.memory.Temporaries;
import dev.heddle.runtime.gpu.memory.ViewCopies;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Scans in one pass where a tile covers the axis or blocks may wait for each other, and else reads the input twice. */
public final class ScanPlan {
    private final Launch launch;
    private final int axis;
    private final List<Pass> passes = new ArrayList<>();
    private long cells;

    private ScanPlan(Stage stage) {
        this.launch = stage.launch();
        this.axis = IntStream.range(0, launch.space().rank())
                .filter(stage::isFolded)
                .findFirst()
                .orElseThrow();
    }

    public static Plan of(LoadedKernel kernel, Launch launch) {
        Stage stage = Stage.first(kernel, Schedule.SCAN, launch);
        return new ScanPlan(stage).plan(stage, kernel.blocksMayWait() && !Strategy.TWO_PASS.isForced(stage.kernel()));
    }

    /**
     * Scans along the first index from totals that an earlier scan ended with. Every level is carried, and has a copy of
     * those just before the totals of its tiles.
     */
    public static Plan continuing(
            LoadedKernel kernel, Launch launch, List<View> before, Temporaries temporaries, ViewCopies copies) {
        Stage stage = Stage.first(kernel, Schedule.SCAN, launch);
        ScanPlan plan = new ScanPlan(stage);
        List<Long> places = new ArrayList<>();
        plan.carry(stage, before.get(0).size(), places);
        return new Plan(plan.passes, Plan.Partials.of(launch, plan.cells).holding(before, places, temporaries, copies));
    }

    /** Adds the passes for a stage, and the cells at which they expect the earlier totals. */
    private void carry(Stage stage, long row, List<Long> places) {
        Tiling tiling = stage.carriedTiling();
        long written = stage.end() + row;
        places.add(stage.end());
        if (tiling.tiles(axis) == 1) {
            // These stand in for the totals through the tile, which only its last row takes.
            places.add(written);
            cells = written + row;
        } else {
            passes.add(pass(stage, tiling, Mode.TOTALS).set(Kind.PARTIALS_WRITTEN, written));
            carry(stage.next(tiling.segments(), written), row, places);
        }
        passes.add(pass(stage, tiling, Mode.CARRIED).set(Kind.CONTINUES, 1));
    }

    private Plan plan(Stage stage, boolean blocksMayWait) {
        Tiling tiling = stage.tiling(false, false);
        if (tiling.tiles(axis) > 1) {
            (blocksMayWait ? Strategy.LOOK_BACK : Strategy.TWO_PASS).report(stage.kernel(), launch);
            if (blocksMayWait) {
                // A ticket counter, then each 32 bits of each total beside their mark.
                long bytes = Long.BYTES
                        + 2L
                                * Plan.Partials.resultBytes(launch)
                                * tiling.segments().size();
                return new Plan(List.of(pass(stage, tiling, Mode.LOOK_BACK)), new Plan.Partials(0, bytes, true, null));
            }
        }
        scan(stage, tiling);
        return new Plan(passes, Plan.Partials.of(launch, cells));
    }

    private void scan(Stage stage, Tiling tiling) {
        cells = stage.end();
        if (tiling.tiles(axis) == 1) {
            passes.add(pass(stage, tiling, Mode.FINAL));
            return;
        }
        passes.add(pass(stage, tiling, Mode.TOTALS));
        Stage totals = stage.next(tiling.segments(), stage.end());
        scan(totals, totals.tiling(false, false));
        passes.add(pass(stage, tiling, Mode.CARRIED));
    }

    private Pass pass(Stage stage, Tiling tiling, Mode mode) {
        int column = launch.space().lower(launch.space().rank() - 1);
        boolean aligned = Footprint.outputsAreAligned(
                launch, column, stage.callable().entry().size(Size.VECTOR));
        return stage.pass(tiling, mode).set(Kind.VECTOR_STORES, aligned ? 1 : 0);
    }
}
