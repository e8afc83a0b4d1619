package dev.heddle.runtime.spi;

import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.DeviceMemoryException;
import dev.heddle.runtime.backend.Heap;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.format.CompiledKernel;
import dev.heddle.runtime.format.KernelDescriptor;
import dev.heddle.runtime.host.ArrayType;
import dev.heddle.runtime.launch.Dispatcher;
import dev.heddle.runtime.launch.Request;
import java.util.ArrayList;
import java.util.Arrays;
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
        Claim claim = enter(outputs);
        try {
            Request request = request();
            List<@Nullable View> views = outputViews();
            try {
                device.owner.dispatcher().into(request, views);
            } catch (ArithmeticException | IndexOutOfBoundsException | DeviceMemoryException | OutOfMemoryError e) {
                throw spoil(outputs, request, e);
            }
            if (kernel.descriptor().kind() != KernelDescriptor.Kind.SCATTER) {
                mend(request);
            }
        } finally {
            device.owner.exit(claim);
        }
    }

    public void steps(int steps) {
        List<@Nullable GridHandle> states = new ArrayList<>();
        for (KernelDescriptor.Result result : kernel.descriptor().results()) {
            states.add(result.state().isPresent() ? arrays.get(result.state().getAsInt()) : null);
        }
        Claim claim = enter(states);
        try {
            Request request = request();
            try {
                device.owner.dispatcher().steps(request, steps);
            } catch (ArithmeticException | IndexOutOfBoundsException | DeviceMemoryException | OutOfMemoryError e) {
                throw spoil(states, request, e);
            }
        } finally {
            device.owner.exit(claim);
        }
    }

    public Results reduce() {
        Claim claim = enter(List.of());
        try {
            return new Results(device.owner.dispatcher().reduce(request()), List.of());
        } catch (OutOfMemoryError e) {
            throw Heap.exhausted(kernel.descriptor().name(), e);
        } finally {
            device.owner.exit(claim);
        }
    }

    public Results filter() {
        Claim claim = enter(List.of());
        try {
            return new Results(
                    new long[0], List.of(device.adopt(device.owner.dispatcher().filter(request()))));
        } catch (OutOfMemoryError e) {
            throw Heap.exhausted(kernel.descriptor().name(), e);
        } finally {
            device.owner.exit(claim);
        }
    }

    public Results create() {
        return create(0);
    }

    public Results create(int length) {
        return create(new int[] {length});
    }

    /** Takes the shape of a scatter's output. */
    public Results create(int... shape) {
        Claim claim = enter(List.of());
        try {
            List<GridHandle> grids = new ArrayList<>();
            for (View view : device.owner.dispatcher().create(request(), shape)) {
                grids.add(device.adopt(view));
            }
            return new Results(new long[0], grids);
        } catch (OutOfMemoryError e) {
            throw Heap.exhausted(kernel.descriptor().name(), e);
        } finally {
            device.owner.exit(claim);
        }
    }

    /** Leaves out grids that are null or of another device, which are refused afterwards. */
    private Claim enter(List<@Nullable GridHandle> written) {
        Cells[] grids = new Cells[written.size() + arrays.size()];
        int writtenCount = addOwn(written, grids, 0);
        int count = addOwn(arrays, grids, writtenCount);
        return device.owner.enter(writtenCount, count == grids.length ? grids : Arrays.copyOf(grids, count));
    }

    private int addOwn(List<@Nullable GridHandle> handles, Cells[] grids, int start) {
        int count = start;
        for (int i = 0; i < handles.size(); i++) {
            GridHandle grid = handles.get(i);
            if (grid != null && grid.cells.device() == device) {
                grids[count++] = grid.cells;
            }
        }
        return count;
    }

    /** Keeps other threads from what the failed call may have written, and gives the exception for this one. */
    private RuntimeException spoil(List<@Nullable GridHandle> written, Request request, Throwable thrown) {
        RuntimeException failure = Heap.explained(kernel.descriptor().name(), thrown);
        for (GridHandle grid : written) {
            if (grid != null) {
                grid.cells.spoilage.addThrown(
                        Dispatcher.cellsWritten(request, grid.cells.view()), request.arrays(), failure);
            }
        }
        return failure;
    }

    private void mend(Request request) {
        for (int i = 0; i < outputs.size(); i++) {
            GridHandle grid = outputs.get(i);
            if (grid != null && !grid.cells.spoilage.isNone()) {
                grid.cells.spoilage.overwrite(Dispatcher.cellsWritten(request, grid.cells.view()));
            }
        }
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
            grid.cells.spoilage.requireSound(grid.cells.view());
        }
        return new Request(kernel, views, scalars, region);
    }

    private List<@Nullable View> outputViews() {
        KernelDescriptor descriptor = kernel.descriptor();
        int rank = descriptor.outputRank();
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
        if (!cells.isUsableOn(device)) {
            throw cells.refusal(device, argument(name));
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
