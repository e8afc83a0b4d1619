package dev.heddle.it.endurance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.heddle.it.support.Reflection;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import dev.heddle.runtime.format.Format;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A launcher whose files are not what this runtime's processor wrote. */
class DamagedJar {
    @Test
    void aNewerFormatIsRefusedWithBothVersions() {
        int newer = Format.VERSION + 1;
        assertRefused(
                ".*\\.kernel",
                descriptor -> new String(descriptor, StandardCharsets.UTF_8)
                        .replaceFirst("\\d+", newer + "\nwords of a later grammar")
                        .getBytes(StandardCharsets.UTF_8),
                ".* in format " + newer + ", .* up to " + Format.VERSION + "\\. Upgrade heddle-runtime\\.");
    }

    /** Whichever of its classes, binaries and sources this device loads. The bridge is no one kernel's. */
    @ParameterizedTest
    @ValueSource(ints = {0, 50, 99})
    void truncatedCodeIsAnException(int percent) {
        assertRefused(
                "(?!.*\\.(kernel|sha256|binaries)$|.*/bridge-).*",
                code -> Arrays.copyOf(code, code.length * percent / 100),
                System.getProperty("heddle.device").equals("opencl")
                        ? "(?s).*Chores.total.*"
                        : "The .PU code of kernel Chores.total, .* is damaged.*");
    }

    private static void assertRefused(String files, UnaryOperator<byte[]> damage, String message) {
        try (Device device = Device.open()) {
            Grid<byte[][][]> u = device.copyOf(new byte[][][] {{{1, 2}}});
            Class<?> launcher = new Damaging(files, damage).launcher();
            Object kernels = Reflection.invoke(Reflection.method(launcher, "on"), null, List.of(device));

            assertThatIllegalStateException()
                    .isThrownBy(() -> Reflection.call(kernels, "total", List.of(u)))
                    .withMessageMatching(message);
            assertThat(ChoresKernels.on(device).total(u)).isEqualTo(3);
        }
    }

    private static final class Damaging extends ClassLoader {
        private final String files;
        private final UnaryOperator<byte[]> damage;

        Damaging(String files, UnaryOperator<byte[]> damage) {
            super(DamagedJar.class.getClassLoader());
            this.files = files;
            this.damage = damage;
        }

        Class<?> launcher() {
            byte[] code = original(ChoresKernels.class.getName().replace('.', '/') + ".class");
            return defineClass(null, code, 0, code.length);
        }

        /** The runtime would prefer the descriptor beside the class that this finds. */
        @Override
        public URL getResource(String name) {
            return name.endsWith("Kernels.class") ? null : super.getResource(name);
        }

        @Override
        public InputStream getResourceAsStream(String name) {
            return name.matches(files)
                    ? new ByteArrayInputStream(damage.apply(original(name)))
                    : super.getResourceAsStream(name);
        }

        private byte[] original(String name) {
            try (InputStream in = getParent().getResourceAsStream(name)) {
                return in.readAllBytes();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
