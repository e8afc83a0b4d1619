package dev.heddle.runtime.cpu;

import dev.heddle.runtime.backend.Backend;
import dev.heddle.runtime.backend.DeviceProvider;
import dev.heddle.runtime.backend.DeviceUnavailableException;
import dev.heddle.runtime.cpu.machine.CpuSettings;
import dev.heddle.runtime.tuning.Tuning;
import java.util.List;
import java.util.Locale;

/** Opens one of the two devices that every machine has. */
public enum CpuProvider implements DeviceProvider {
    CPU,
    REFERENCE;

    @Override
    public String kind() {
        return name().toLowerCase(Locale.ROOT);
    }

    @Override
    public List<Candidate> candidates() {
        return List.of(new Candidate(kind(), 0, this == CPU));
    }

    @Override
    public Backend open(int ordinal) {
        return openShare(ordinal, 1);
    }

    @Override
    public Backend openShare(int ordinal, int sharers) {
        if (ordinal != 0) {
            throw new DeviceUnavailableException(
                    "There is no " + kind() + ":" + ordinal + "; the only device of its kind is " + kind(),
                    false,
                    null);
        }
        return this == CPU
                ? Tuning.applied(new CpuBackend(CpuSettings.tuned(sharers)))
                : Tuning.profiled(new CpuBackend(CpuSettings.reference()));
    }
}
