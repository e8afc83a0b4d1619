package dev.heddle.it.drivers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heddle.it.support.DriverDouble;
import dev.heddle.runtime.driver.Arguments;
import dev.heddle.runtime.driver.Binary;
import dev.heddle.runtime.driver.Buffer;
import dev.heddle.runtime.driver.CommandQueue;
import dev.heddle.runtime.driver.Context;
import dev.heddle.runtime.driver.Dim3;
import dev.heddle.runtime.format.CompiledKernel;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which binary is loaded on a machine with a driver and no compiler. Each here is a header with a source of its own. */
class BinaryChoice {
    private static final List<String> BUILT =
            List.of("sm_80", "sm_86", "sm_90", "compute_75", "compute_90", "gfx90a", "gfx942", "gfx1200", "gfx1201");

    private final Vendor vendor = Vendor.underTest();

    @TempDir
    private static Path directory;

    private CompiledKernel kernel;

    @BeforeEach
    void build() throws IOException {
        Map<Binary, byte[]> binaries = new HashMap<>();
        for (String name : BUILT) {
            Binary binary = new Binary(name);
            binaries.put(binary, image(binary));
            Files.write(directory.resolve(name + ".bin"), image(binary));
            Files.writeString(
                    directory.resolve(name + vendor.suffix()),
                    "extern \"C\" void which(int *out) { *out = " + BUILT.indexOf(name) + "; }");
        }
        kernel = HandWritten.withBinaries(binaries);
        vendor.driver().devices();
        DriverDouble.set("PATH", directory.toString());
    }

    @ParameterizedTest
    @EnabledIfSystemProperty(named = Vendor.PROPERTY, matches = "CUDA")
    @CsvSource({"sm_90, sm_90", "sm_80, sm_80", "sm_89, sm_86", "sm_75, compute_75", "sm_120, compute_90"})
    void takesTheBestCubinAndElsePtx(String gpu, String expected) {
        assertThat(loadedOn(gpu, "12090")).isEqualTo(expected);
    }

    @Test
    @EnabledIfSystemProperty(named = Vendor.PROPERTY, matches = "CUDA")
    void namesTheCudaArchitectureToAdd() {
        assertThatThrownBy(() -> loadedOn("sm_70", "12090"))
                .hasMessageContainingAll(
                        "Placeholder.copy",
                        "built for compute_75, compute_90, sm_80, sm_86, sm_90.",
                        "sm_70 among",
                        "NVRTC");
        assertThat(loadedOn("sm_86", "12020")).isEqualTo("sm_86");
        assertThatThrownBy(() -> loadedOn("sm_75", "12080"))
                .hasMessageContainingAll("sm_75 among", "supports CUDA 12.8, and the kernel's PTX needs 12.9");
    }

    @Test
    @EnabledIfSystemProperty(named = Vendor.PROPERTY, matches = "HIP")
    void takesOnlyTheGpusOwnCodeObject() {
        assertThat(loadedOn("gfx90a", "60300000")).isEqualTo("gfx90a");
        assertThat(loadedOn("gfx942", "60300000")).isEqualTo("gfx942");
        assertThat(loadedOn("gfx1200", "60400000")).isEqualTo("gfx1200");
        assertThat(loadedOn("gfx1201", "60400000")).isEqualTo("gfx1201");
        assertThatThrownBy(() -> loadedOn("gfx1100", "60300000"))
                .hasMessageContainingAll("built for ", "gfx90a, gfx942", "gfx1100 among", "hiprtc");
    }

    private String loadedOn(String gpu, String driverVersion) {
        DriverDouble.set("ARCHITECTURE", gpu);
        DriverDouble.set("DRIVER", driverVersion);
        try (Context context = vendor.driver().open(0)) {
            Buffer out = context.allocate(Integer.BYTES);
            CommandQueue queue = context.openQueue();
            queue.launch(
                    context.load(kernel).entryPoint("which"), Dim3.of(1), Dim3.of(1), new Arguments().addBuffer(out));
            return BUILT.get(Transfers.ints(queue, out)[0]);
        }
    }

    private static byte[] image(Binary binary) {
        String target = binary.architecture().replace("compute", "sm");
        return switch (binary.kind()) {
            case PTX -> ("\n.version 8.8\n.target " + target + "\n").getBytes(StandardCharsets.US_ASCII);
            case HSACO -> ("amdgcn-amd-amdhsa--" + target).getBytes(StandardCharsets.US_ASCII);
            case CUBIN -> cubinHeader(Integer.parseInt(target.substring("sm_".length())));
            case LIBRARY -> throw new IllegalArgumentException(binary + " is no GPU binary");
        };
    }

    /** ELF's magic number, and at their offsets e_machine, e_shoff and e_flags. */
    private static byte[] cubinHeader(int capability) {
        return ByteBuffer.allocate(64)
                .put("\177ELF".getBytes(StandardCharsets.US_ASCII))
                .order(ByteOrder.LITTLE_ENDIAN)
                .putShort(18, (short) 190)
                .putLong(40, 64)
                .putInt(48, capability)
                .array();
    }
}
