package dev.heddle.runtime.cuda;

import dev.heddle.runtime.driver.Binary;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Picks among a kernel's binaries by NVIDIA's rules of compatibility. */
final class CudaBinaries {
    private CudaBinaries() {}

    /**
     * The best binary for a compute capability. A cubin runs on its own major version from its minor on. PTX runs on
     * any later GPU, but the driver has to compile it first.
     */
    static Optional<Binary> best(List<Binary> built, int capability) {
        return built.stream()
                .filter(binary -> switch (binary.kind()) {
                    case CUBIN -> capability(binary) <= capability && capability(binary) / 10 == capability / 10;
                    case PTX -> capability(binary) <= capability;
                    case HSACO, LIBRARY -> false;
                })
                .max(Comparator.comparing((Binary binary) -> binary.kind() == Binary.Kind.CUBIN)
                        .thenComparingInt(CudaBinaries::capability));
    }

    private static int capability(Binary binary) {
        String name = binary.architecture();
        return Integer.parseInt(name.substring(name.indexOf('_') + 1));
    }
}
