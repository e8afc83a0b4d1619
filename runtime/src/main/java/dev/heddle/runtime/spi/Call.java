package dev.heddle.runtime.spi;

import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.format.CompiledKernel;
import dev.heddle.runtime.format.KernelDescriptor;
import dev.heddle.runtime.host.ArrayType;
import dev.heddle.runtime.launch.Request;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One call of a kernel. Arrays, scalars and outputs are each given in their own order, and then it is run once. */
public final class Call {
    private final DeviceHandle device;
    private final CompiledKernel kernel;
    private final @Nullable Box region;
    private final List<@Nullable GridHandle> arrays;
    private final List<@Nullable GridHandle> outputs;
    private final long[] scalars;
    private int scalarCount;

    Call(DeviceHandle device, CompiledKernel kernel, @Nullable Box region) {
        this.device = device;
        this.kernel = kernel;
        this.region = region;
        this.arrays = new ArrayList<>(kernel.descriptor().arrays().size());
        this.outputs = new ArrayList<>(kernel.descriptor().results().size());
        this.scalars = new long[kernel.descriptor().scalars().size()];
    }

    public Call array(@Nullable GridHandle grid) {
        arrays.add(grid);
        return this;
    }

    /** Adds the grid for the next component of the result, or null to discard it. */
    public Call output(@Nullable GridHandle grid) {
        outputs.add(grid);
        return this;
    }

    public Call scalar(boolean value) {
        return scalar(value ? 1L : 0L);
    }

    /** Takes the narrower integers too, which would otherwise have a choice of overloads. */
    public Call scalar(int value) {
        return scalar((long) value);
    }

    public Call scalar(long value) {
        scalars[scalarCount++] = value;
        return this;
    }

    public Call scalar(float value) {
        return scalar(Float.floatToRawIntBits(value));
    }

    public Call scalar(double value) {
        return scalar(Double.doubleToRawLongBits(value));
    }

    public void into() {
        DeviceOwner owner = device.owner.enter();
        try {
            owner.dispatcher().into(request(), outputViews());
        } finally {
            exit(owner);
        }
    }

    public void steps(int steps) {
        DeviceOwner owner = device.owner.enter();
        try {
            owner.dispatcher().steps(request(), steps);
        } finally {
            exit(owner);
        }
    }

    public Results reduce() {
        DeviceOwner owner = device.owner.enter();
        try {
            return new Results(owner.dispatcher().reduce(request()), List.of());
        } finally {
            exit(owner);
        }
    }

    public Results create() {
        return create(0);
    }

    public Results create(int length) {
        DeviceOwner owner = device.owner.enter();
        try {
            List<GridHandle> grids = new ArrayList<>();
            for (View view : owner.dispatcher().create(request(), length)) {
                grids.add(device.adopt(view));
            }
            return new Results(new long[0], grids);
        } finally {
            exit(owner);
        }
    }

    @SuppressWarnings("ReachabilityFenceUsage") // Its callers are finally blocks.
    private void exit(DeviceOwner owner) {
        // An allocation during the call may collect garbage, and the arguments must not count as such.
        Reference.reachabilityFence(this);
        owner.exit();
    }

    private Request request() {
        List<View> views = new ArrayList<>(arrays.size());
        for (int i = 0; i < arrays.size(); i++) {
            KernelDescriptor.Array array = kernel.descriptor().arrays().get(i);
            GridHandle grid = arrays.get(i);
            if (grid == null) {
                throw new NullPointerException(argument(array.name()) + " is null");
            }
            views.add(view(grid, array.name(), new ArrayType(array.type(), array.rank())));
        }
        return new Request(kernel, views, scalars, region);
    }

    private List<@Nullable View> outputViews() {
        KernelDescriptor descriptor = kernel.descriptor();
        int rank = Math.max(1, descriptor.keptIndices().length);
        List<@Nullable View> views = new ArrayList<>(outputs.size());
        for (int i = 0; i < outputs.size(); i++) {
            KernelDescriptor.Result result = descriptor.results().get(i);
            GridHandle grid = outputs.get(i);
            String name = outputs.size() == 1 ? "out" : result.name();
            views.add(grid == null ? null : view(grid, name, new ArrayType(result.type(), rank)));
        }
        return views;
    }

    private View view(GridHandle grid, String name, ArrayType type) {
        Cells cells = grid.cells;
        if (cells.device() != device) {
            throw new IllegalArgumentException(argument(name) + " is a grid of another device, "
                    + cells.device().owner.name() + "; bring it over with device.copyOf(grid)");
        }
        if (!cells.isOpen()) {
            throw new IllegalStateException(argument(name) + " " + cells.whyClosed());
        }
        if (!type.matches(cells.view())) {
            throw new IllegalArgumentException(
                    argument(name) + " holds " + ArrayType.of(cells.view()) + ", not " + type);
        }
        return cells.view();
    }

    private String argument(String name) {
        return kernel.descriptor().name() + ": argument " + name;
    }
}
