package dev.heddle.runtime.gpu;

import dev.heddle.runtime.backend.Backend;
import dev.heddle.runtime.backend.DeviceProvider;
import dev.heddle.runtime.backend.DeviceUnavailableException;
import dev.heddle.runtime.backend.Settings;
import dev.heddle.runtime.driver.Context;
import dev.heddle.runtime.driver.DeviceProperties;
import dev.heddle.runtime.driver.Driver;
import dev.heddle.runtime.format.CompiledKernel;
import dev.heddle.runtime.gpu.launch.Demands;
import dev.heddle.runtime.tuning.Tuning;
import java.util.List;
import java.util.stream.IntStream;

/** The devices of one vendor's driver. */
public final class GpuProvider implements DeviceProvider {
    private final Driver driver;

    public GpuProvider(Driver driver) {
        this.driver = driver;
    }

    @Override
    public String kind() {
        return driver.kind();
    }

    @Override
    public boolean mayHaveAutomatic() {
        return driver.mayHaveGpu();
    }

    @Override
    public List<Candidate> candidates() {
        List<DeviceProperties> devices = driver.devices();
        return IntStream.range(0, devices.size())
                .mapToObj(ordinal -> new Candidate(
                        kind() + ":" + ordinal, ordinal, devices.get(ordinal).gpu()))
                .toList();
    }

    @Override
    public Backend open(int ordinal) {
        boolean mayReplay = mayReplay();
        return backend(ordinal, driver.open(ordinal), mayReplay);
    }

    @Override
    public Backend openForProgram(int ordinal) {
        boolean mayReplay = mayReplay();
        Context context = driver.open(ordinal);
        try {
            for (CompiledKernel kernel : ProgramKernels.all()) {
                Demands.check(context.properties().name(), context.properties(), kernel.descriptor());
                context.requireCode(kernel);
            }
        } catch (IllegalStateException e) {
            context.close();
            throw new DeviceUnavailableException(String.valueOf(e.getMessage()), true, e);
        }
        return backend(ordinal, context, mayReplay);
    }

    /** Asked before a context is opened, which a bad value would leave open. */
    private static boolean mayReplay() {
        return Settings.flag("heddle.gpu.graphs", true);
    }

    private Backend backend(int ordinal, Context context, boolean mayReplay) {
        return Tuning.applied(new GpuBackend(kind(), ordinal, context, mayReplay));
    }
}
