package dev.heddle.runtime.gpu.launch;

import dev.heddle.runtime.backend.DeviceMemoryException;
import dev.heddle.runtime.backend.Launch;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.driver.Arguments;
import dev.heddle.runtime.driver.Buffer;
import dev.heddle.runtime.driver.Context;
import dev.heddle.runtime.driver.DeviceProperties;
import dev.heddle.runtime.driver.DriverException;
import dev.heddle.runtime.format.Argument;
import dev.heddle.runtime.format.Argument.Kind;
import dev.heddle.runtime.format.CompiledKernel;
import dev.heddle.runtime.gpu.memory.DeviceMemory;
import dev.heddle.runtime.gpu.memory.GpuStorage;
import dev.heddle.runtime.tuning.Steering;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Loads kernels, and queues their passes through one argument list that every launch reuses. */
public final class Launcher {
    private final String device;
    private final Context context;
    private final DeviceMemory memory;
    private final Status status;
    private final Steering steering;
    private final Map<CompiledKernel, LoadedKernel> loaded = new HashMap<>();
    private final Arguments arguments = new Arguments();
    private @Nullable Buffer locks;

    public Launcher(String device, Context context, DeviceMemory memory, Status status, Steering steering) {
        this.steering = steering;
        this.device = device;
        this.context = context;
        this.memory = memory;
        this.status = status;
    }

    public LoadedKernel load(CompiledKernel kernel) {
        LoadedKernel known = loaded.get(kernel);
        if (known == null) {
            known = loadAnew(kernel, status.register(kernel));
            loaded.put(kernel, known);
        }
        return known;
    }

    public void run(Plan plan) {
        Plan.Partials partials = plan.partials();
        if (partials.bytes() == 0 || partials.prepared() != null) {
            run(plan, partials.prepared());
            return;
        }
        Buffer buffer = memory.allocate(partials.bytes());
        try {
            if (partials.zeroed()) {
                context.fill(buffer, 0, partials.bytes(), Integer.BYTES, 0);
            }
            run(plan, buffer);
        } finally {
            memory.release(buffer);
        }
    }

    public void run(Pass pass) {
        run(pass, null);
    }

    private void run(Plan plan, @Nullable Buffer partials) {
        for (int i = 0; i < plan.passes().size(); i++) {
            run(plan.passes().get(i).set(Kind.PARTIALS_CAPACITY, plan.partials().cells()), partials);
        }
    }

    /** Makes no garbage, not even an iterator. */
    private void run(Pass pass, @Nullable Buffer partials) {
        DeviceProperties.Limits limits = context.properties().limits();
        LoadedKernel.Callable callable = pass.callable();
        List<Argument> taken = callable.entry().arguments();
        long most = Math.min(
                limits.blocks().x(),
                limits.threadsPerAxis() / callable.threads().x());
        pass.set(Kind.FIRST_SITE, status.firstSite(pass.launch(), callable.firstSite()));
        for (long first = 0; first < pass.blocks(); first += most) {
            pass.set(Kind.FIRST_BLOCK, first);
            arguments.clear();
            for (int i = 0; i < taken.size(); i++) {
                add(taken.get(i), pass, partials);
            }
            launch(pass, (int) Math.min(most, pass.blocks() - first));
        }
    }

    private LoadedKernel loadAnew(CompiledKernel kernel, int firstSite) {
        while (true) {
            try {
                return new LoadedKernel(device, context, kernel, firstSite, steering);
            } catch (DriverException e) {
                makeRoom(kernel, e);
            }
        }
    }

    private void launch(Pass pass, int blocks) {
        while (true) {
            try {
                pass.callable()
                        .point()
                        .launch(pass.grid(blocks), pass.callable().threads(), arguments);
                return;
            } catch (DriverException e) {
                makeRoom(pass.launch().kernel(), e);
            }
        }
    }

    /** A driver allocates too, when it loads code and when a launch needs deeper stacks than any before. */
    private void makeRoom(CompiledKernel kernel, DriverException failure) {
        if (!memory.makeRoomAfter(failure)) {
            throw new DeviceMemoryException(
                    device + " has no room to run kernel " + kernel.descriptor().name()
                            + ". Its code takes memory, and so do its local arrays, for every thread that the device"
                            + " can hold. Close some grids, or make such arrays smaller. " + failure.getMessage(),
                    failure);
        }
    }

    private void add(Argument argument, Pass pass, @Nullable Buffer partials) {
        Launch launch = pass.launch();
        int of = argument.of();
        switch (argument.kind()) {
            case ARRAY ->
                arguments.addBuffer(GpuStorage.of(launch.arrays().get(of)).buffer());
            case ARRAY_OFFSET -> arguments.addLong(launch.arrays().get(of).offset());
            case ARRAY_STRIDE -> arguments.addLong(launch.arrays().get(of).stride(argument.axis()));
            case ARRAY_EXTENT -> arguments.addInt(launch.arrays().get(of).extent(argument.axis()));
            case SCALAR, WIDE_SCALAR ->
                arguments.add(launch.scalars()[of], argument.kind().bytes());
            case OUTPUT, OUTPUT_OFFSET, OUTPUT_STRIDE, OUTPUT_KEPT ->
                addOutput(argument, launch.outputs().get(of));
            case FAILURE -> arguments.addBuffer(status.failureWord());
            case PARTIALS -> arguments.addBuffer(partials);
            case LOCKS -> arguments.addBuffer(locks());
            default -> arguments.add(pass.get(argument), argument.kind().bytes());
        }
    }

    private void addOutput(Argument argument, @Nullable View output) {
        switch (argument.kind()) {
            case OUTPUT ->
                arguments.addBuffer(
                        output == null ? null : GpuStorage.of(output).buffer());
            case OUTPUT_OFFSET -> arguments.addLong(output == null ? 0 : output.offset());
            case OUTPUT_STRIDE -> arguments.addLong(output == null ? 0 : output.stride(argument.axis()));
            default -> arguments.addInt(output == null ? 0 : 1);
        }
    }

    private Buffer locks() {
        if (locks == null) {
            Buffer buffer = memory.allocate((long) Argument.LOCK_COUNT * Integer.BYTES);
            context.fill(buffer, 0, buffer.bytes(), Integer.BYTES, 0);
            locks = buffer;
        }
        return locks;
    }
}
