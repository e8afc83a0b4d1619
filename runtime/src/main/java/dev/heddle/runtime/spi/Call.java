package dev.heddle.runtime.spi;

import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.DeviceMemoryException;
import dev.heddle.runtime.backend.Heap;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.format.CompiledKernel;
import dev.heddle.runtime.format.FailureSite;
import dev.heddle.runtime.format.KernelDescriptor;
import dev.heddle.runtime.host.ArrayType;
import dev.heddle.runtime.launch.Dispatcher;
import dev.heddle.runtime.launch.Request;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One call of a kernel. Arrays, scalars and outputs are each given in their own order, and then it is run once. */
public final class Call {
    private final DeviceHandle device;
    private final CompiledKernel kernel;
    private final @Nullable Box region;
    private final List<Component> arrays;
    private final List<@Nullable Component> outputs;
    private final long[] scalars;
    private int scalarCount;
    private boolean hasOneOutput;

    Call(DeviceHandle device, CompiledKernel kernel, @Nullable Box region) {
        this.device = device;
        this.kernel = kernel;
        this.region = region;
        this.arrays = new ArrayList<>(kernel.descriptor().arrays().size());
        this.outputs = new ArrayList<>(kernel.descriptor().outputs().size());
        this.scalars = new long[kernel.descriptor().scalars().size()];
        this.hasOneOutput = kernel.descriptor().outputs().size() == 1;
    }

    public Call array(@Nullable GridHandle grid) {
        return array(
                grid, kernel.descriptor().arrays().get(arrays.size()).type().primitive());
    }

    /** Adds the arrays of a grid with this kind of cell, one for each of its primitives. */
    public Call array(@Nullable GridHandle grid, Class<?> cell) {
        KernelDescriptor.Array first = kernel.descriptor().arrays().get(arrays.size());
        if (grid == null) {
            throw new NullPointerException(argument(first.parameter()) + " is null");
        } else if (!holds(grid, cell, first.rank())) {
            throw mismatch(grid, first.parameter(), new ArrayType(cell, first.rank()));
        }
        Collections.addAll(arrays, grid.cells.components);
        return this;
    }

    /** Adds the grid for the next component of the result, or null to discard it. */
    public Call output(@Nullable GridHandle grid) {
        KernelDescriptor.Result result = kernel.descriptor().outputs().get(outputs.size());
        if (grid == null) {
            outputs.add(null);
            return this;
        }
        return addOutput(grid, result.type().primitive());
    }

    /** Adds one grid for all the components of the result. */
    public Call output(@Nullable GridHandle grid, Class<? extends Record> record) {
        hasOneOutput = true;
        if (grid == null) {
            throw new NullPointerException(argument(outputName(0)) + " is null");
        }
        return addOutput(grid, record);
    }

    private Call addOutput(GridHandle grid, Class<?> cell) {
        int rank = kernel.descriptor().outputRank();
        if (!holds(grid, cell, rank)) {
            throw mismatch(grid, outputName(outputs.size()), new ArrayType(cell, rank));
        }
        Collections.addAll(outputs, grid.cells.components);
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
            } catch (RuntimeException | OutOfMemoryError e) {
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
        List<@Nullable Component> states = new ArrayList<>();
        for (KernelDescriptor.Result result : kernel.descriptor().outputs()) {
            states.add(result.state().isPresent() ? arrays.get(result.state().getAsInt()) : null);
        }
        Claim claim = enter(states);
        try {
            Request request = request();
            try {
                device.owner.dispatcher().steps(request, steps);
            } catch (RuntimeException | OutOfMemoryError e) {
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
            View passed = device.owner.dispatcher().filter(request());
            return new Results(new long[0], List.of(Component.owning(device, passed)));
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
            List<Component> grids = new ArrayList<>();
            for (View view : device.owner.dispatcher().create(request(), shape)) {
                grids.add(Component.owning(device, view));
            }
            return new Results(new long[0], grids);
        } catch (OutOfMemoryError e) {
            throw Heap.exhausted(kernel.descriptor().name(), e);
        } finally {
            device.owner.exit(claim);
        }
    }

    /** Leaves out discarded outputs, and grids of another device, which are refused afterwards. */
    private Claim enter(List<@Nullable Component> written) {
        Component[] grids = new Component[written.size() + arrays.size()];
        int writtenCount = addOwn(written, grids, 0);
        int count = addOwn(arrays, grids, writtenCount);
        return device.owner.enter(writtenCount, count == grids.length ? grids : Arrays.copyOf(grids, count));
    }

    private int addOwn(List<? extends @Nullable Component> handles, Component[] grids, int start) {
        int count = start;
        for (int i = 0; i < handles.size(); i++) {
            Component grid = handles.get(i);
            if (grid != null && grid.device() == device) {
                grids[count++] = grid;
            }
        }
        return count;
    }

    /** Keeps other threads from what the failed call may have written, and gives the exception for this one. */
    private RuntimeException spoil(List<@Nullable Component> written, Request request, Throwable thrown) {
        RuntimeException failure = Heap.explained(kernel.descriptor().name(), thrown);
        boolean wasRefused =
                !(failure instanceof DeviceMemoryException) && !FailureSite.isNamedIn(failure.getMessage());
        for (Component grid : written) {
            if (grid != null && !wasRefused) {
                grid.spoilage.addThrown(Dispatcher.cellsWritten(request, grid.view()), request.arrays(), failure);
            }
        }
        return failure;
    }

    private void mend(Request request) {
        for (int i = 0; i < outputs.size(); i++) {
            Component grid = outputs.get(i);
            if (grid != null && !grid.spoilage.isNone()) {
                grid.spoilage.overwrite(Dispatcher.cellsWritten(request, grid.view()));
            }
        }
    }

    private Request request() {
        List<View> views = new ArrayList<>(arrays.size());
        for (int i = 0; i < arrays.size(); i++) {
            Component grid = arrays.get(i);
            if (!grid.isUsableOn(device)) {
                throw grid.refusal(
                        device, argument(kernel.descriptor().arrays().get(i).parameter()));
            }
            views.add(grid.view());
            grid.spoilage.requireSound(grid.view());
        }
        return new Request(kernel, views, scalars, region);
    }

    private List<@Nullable View> outputViews() {
        List<@Nullable View> views = new ArrayList<>(outputs.size());
        for (int i = 0; i < outputs.size(); i++) {
            Component grid = outputs.get(i);
            if (grid != null && !grid.isUsableOn(device)) {
                throw grid.refusal(device, argument(outputName(i)));
            }
            views.add(grid == null ? null : grid.view());
        }
        return views;
    }

    private String outputName(int result) {
        return hasOneOutput ? "out" : kernel.descriptor().outputs().get(result).name();
    }

    private static boolean holds(GridHandle grid, Class<?> cell, int rank) {
        return grid.cells.type.cell() == cell && grid.cells.type.rank() == rank;
    }

    private IllegalArgumentException mismatch(GridHandle grid, String name, ArrayType type) {
        return new IllegalArgumentException(argument(name) + " holds " + grid.cells.type + ", not " + type);
    }

    private String argument(String name) {
        return kernel.descriptor().name() + ": argument " + name;
    }
}
