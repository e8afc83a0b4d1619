package dev.heddle.runtime;

import dev.heddle.runtime.backend.Backend;
import dev.heddle.runtime.backend.DeviceProvider;
import dev.heddle.runtime.backend.DeviceProvider.Candidate;
import dev.heddle.runtime.backend.DeviceUnavailableException;
import dev.heddle.runtime.cpu.CpuProvider;
import dev.heddle.runtime.cuda.CudaDriver;
import dev.heddle.runtime.gpu.GpuProvider;
import dev.heddle.runtime.hip.HipDriver;
import dev.heddle.runtime.mpi.MpiDevices;
import dev.heddle.runtime.opencl.OpenClDriver;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Turns a device's name, or the lack of one, into an open backend. */
final class DeviceFinder {
    private static final DeviceFinder STANDARD = new DeviceFinder(List.of(
            new GpuProvider(new CudaDriver()),
            new GpuProvider(new HipDriver()),
            new GpuProvider(new OpenClDriver()),
            CpuProvider.CPU,
            CpuProvider.REFERENCE));

    /** In order of preference. */
    private final List<DeviceProvider> providers;

    private final Set<String> reported = ConcurrentHashMap.newKeySet();

    DeviceFinder(List<DeviceProvider> providers) {
        this.providers = providers;
    }

    static DeviceFinder standard() {
        return STANDARD;
    }

    Backend openPreferred() {
        String name = System.getProperty("heddle.device", "");
        if (!name.isBlank()) {
            return open(name, " (from the property heddle.device)");
        }
        name = Objects.requireNonNullElse(System.getenv("HEDDLE_DEVICE"), "");
        return name.isBlank() ? openFirstUsable() : open(name, " (from HEDDLE_DEVICE)");
    }

    Backend open(String name) {
        return open(name, "");
    }

    private Backend open(String name, String origin) {
        String plain = name.strip().toLowerCase(Locale.ROOT);
        boolean split = plain.startsWith(MpiDevices.PREFIX);
        String[] parts = plain.substring(split ? MpiDevices.PREFIX.length() : 0).split(":", 2);
        for (DeviceProvider provider : providers) {
            if (provider.kind().equals(parts[0]) && (parts.length == 1 || parts[1].matches("[0-9]{1,6}"))) {
                OptionalInt ordinal =
                        parts.length == 1 ? OptionalInt.empty() : OptionalInt.of(Integer.parseInt(parts[1]));
                return split
                        ? MpiDevices.open(provider, ordinal)
                        : provider.open(ordinal.orElseGet(() -> preferredOrdinal(provider)));
            }
        }
        throw new IllegalArgumentException("There is no device named '" + name + "'" + origin + ". A name is one of "
                + providers.stream().map(DeviceProvider::kind).toList()
                + ", with an optional number as in cuda:1, or after mpi: as in mpi:cuda");
    }

    List<String> available() {
        List<String> names = new ArrayList<>();
        List<String> split = new ArrayList<>();
        for (DeviceProvider provider : providers) {
            List<Candidate> candidates = candidates(provider);
            candidates.forEach(candidate -> names.add(candidate.name()));
            if (!candidates.isEmpty()) {
                split.add(MpiDevices.PREFIX + provider.kind());
            }
        }
        if (MpiDevices.areAvailable()) {
            names.addAll(split);
        }
        return List.copyOf(names);
    }

    Backend openFirstUsable() {
        for (DeviceProvider provider : providers) {
            if (!provider.mayHaveAutomatic()) {
                continue;
            }
            for (Candidate candidate : candidates(provider)) {
                try {
                    if (candidate.automatic()) {
                        return provider.openForProgram(candidate.ordinal());
                    }
                } catch (DeviceUnavailableException e) {
                    reportOnce(candidate.name(), e);
                }
            }
        }
        throw new IllegalStateException("No device is usable");
    }

    /** A bare {@code opencl} means a GPU where there is one, though a CPU may be listed before it. */
    private static int preferredOrdinal(DeviceProvider provider) {
        for (Candidate candidate : provider.candidates()) {
            if (candidate.automatic()) {
                return candidate.ordinal();
            }
        }
        return 0;
    }

    private List<Candidate> candidates(DeviceProvider provider) {
        try {
            return provider.candidates();
        } catch (DeviceUnavailableException e) {
            if (e.isPresent()) {
                reportOnce(provider.kind(), e);
            }
            return List.of();
        }
    }

    private void reportOnce(String device, DeviceUnavailableException cause) {
        if (reported.add(device)) {
            System.getLogger("dev.heddle").log(Level.WARNING, "Not using " + device + ": " + cause.getMessage());
        }
    }
}
