package dev.heddle.it.drivers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heddle.runtime.driver.Arguments;
import dev.heddle.runtime.driver.Buffer;
import dev.heddle.runtime.driver.CommandQueue;
import dev.heddle.runtime.driver.Context;
import dev.heddle.runtime.driver.Dim3;
import dev.heddle.runtime.format.CompiledKernel;
import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

/** OpenCL's programs on disk, and what its compiler leaves of the JVM. */
class OpenClPrograms {
    private static final FileTime LONG_AGO = FileTime.fromMillis(1_000_000_000_000L);

    @Test
    void areReusedAndRebuiltWhereDamagedOrRefused() throws IOException, NoSuchAlgorithmException {
        Path cache = Path.of(System.getProperty("heddle.cache"));
        List<File> before = entries(cache);
        assertThat(run(7)).isEqualTo(7);
        Path entry = entries(cache).stream()
                .filter(file -> !before.contains(file))
                .findFirst()
                .orElseThrow()
                .toPath();

        Files.setLastModifiedTime(entry, LONG_AGO);
        assertThat(run(7)).isEqualTo(7);
        assertThat(Files.getLastModifiedTime(entry)).isEqualTo(LONG_AGO);
        assertThat(run(8)).isEqualTo(8);

        byte[] whole = Files.readAllBytes(entry);
        byte[] foreign = new byte[1000];
        byte[] sealed = ByteBuffer.allocate(32 + foreign.length)
                .put(MessageDigest.getInstance("SHA-256").digest(foreign))
                .array();
        for (byte[] bad : List.of(Arrays.copyOf(whole, whole.length / 2), sealed)) {
            Files.write(entry, bad);
            assertThat(run(7)).isEqualTo(7);
            assertThat(Files.readAllBytes(entry)).isNotEqualTo(bad);
        }
    }

    /** pocl and LLVM install handlers for the signals by which the JVM detects these. */
    @Test
    void leaveJavasOwnExceptionsWorking() {
        int zero = run(0);
        int[] absent = zero == 0 ? null : new int[1];
        assertThatThrownBy(() -> System.out.println(1 / zero)).isInstanceOf(ArithmeticException.class);
        assertThatThrownBy(() -> System.out.println(absent[0])).isInstanceOf(NullPointerException.class);
    }

    private static List<File> entries(Path cache) {
        File[] files = cache.toFile().listFiles();
        return files == null ? List.of() : List.of(files);
    }

    private static int run(int value) {
        CompiledKernel kernel =
                HandWritten.withSource(Vendor.OPENCL, "__kernel void put(__global int *out) { *out = " + value + "; }");
        try (Context context = Vendor.OPENCL.driver().open(0)) {
            Buffer out = context.allocate(Integer.BYTES);
            CommandQueue queue = context.openQueue();
            queue.launch(
                    context.load(kernel).entryPoint("put"), Dim3.of(1), Dim3.of(1), new Arguments().addBuffer(out));
            return Transfers.ints(queue, out)[0];
        }
    }
}
