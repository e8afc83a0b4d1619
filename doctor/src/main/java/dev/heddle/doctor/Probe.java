package dev.heddle.doctor;

import dev.heddle.annotations.Index;
import dev.heddle.annotations.Interior;
import dev.heddle.annotations.Op;
import dev.heddle.annotations.Reduce;
import dev.heddle.annotations.State;
import dev.heddle.annotations.Stencil;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import dev.heddle.runtime.cpu.binary.CodeChoice;
import dev.heddle.runtime.cpu.binary.NativeCode;
import dev.heddle.runtime.format.CompiledKernel;
import dev.heddle.runtime.format.DescriptorReader;
import dev.heddle.runtime.format.Format;
import dev.heddle.runtime.format.KernelDescriptor;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;

/** Small kernels, and the plain loops that say what they must give. */
final class Probe {
    /** Past one block of a GPU, and in rows that end in part of a vector. */
    private static final int ROWS = 37;

    private static final int COLUMNS = 203;
    private static final int STEPS = 5;

    private Probe() {}

    /** A device that fuses a multiplication with an addition gives other bits. */
    @Stencil
    @Interior(1)
    static float smooth(@State float[][] u, @Index int y, @Index int x) {
        return 0.3f * u[y][x] + 0.125f * u[y - 1][x] + 0.2f * u[y + 1][x] + 0.15f * u[y][x - 1] + 0.1f * u[y][x + 1];
    }

    @Reduce(Op.SUM)
    static int digest(float[][] u, @Index int y, @Index int x) {
        return Float.floatToRawIntBits(u[y][x]) * (y + x);
    }

    /** What a device gets wrong, if anything. */
    static Optional<String> mistake(Device device) {
        Random random = new Random(1);
        float[][] expected = new float[ROWS][COLUMNS];
        Arrays.stream(expected).forEach(row -> IntStream.range(0, COLUMNS).forEach(x -> row[x] = random.nextFloat()));
        Grid<float[][]> grid = device.copyOf(expected);
        if (!Arrays.deepEquals(grid.toArray(), expected)) {
            return Optional.of("a grid came back changed from the device");
        }
        ProbeKernels kernels = ProbeKernels.on(device);
        kernels.smoothSteps(STEPS, grid);
        for (int step = 0; step < STEPS; step++) {
            stepInJava(expected);
        }
        if (!Arrays.deepEquals(grid.toArray(), expected)) {
            return Optional.of("a stencil's result differs from Java's");
        }
        int digest = IntStream.range(0, ROWS * COLUMNS)
                .map(i -> digest(expected, i / COLUMNS, i % COLUMNS))
                .sum();
        return kernels.digest(grid) == digest ? Optional.empty() : Optional.of("a sum differs from Java's");
    }

    /** The form in which the stencil runs on the CPU, and why if that is not native code. */
    static String cpuForm() {
        String stem = Probe.class.getName() + "/smooth-0";
        try (InputStream in = Probe.class.getResourceAsStream("/" + Format.resource(stem, Format.DESCRIPTOR_SUFFIX))) {
            KernelDescriptor descriptor = DescriptorReader.read(
                    new String(Objects.requireNonNull(in).readAllBytes(), StandardCharsets.UTF_8));
            CompiledKernel kernel = CompiledKernel.load(ProbeKernels.class, stem, descriptor.signature());
            return NativeCode.of(kernel, CodeChoice.fromProperties()).form();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void stepInJava(float[][] u) {
        float[][] before = Arrays.stream(u).map(float[]::clone).toArray(float[][]::new);
        for (int y = 1; y < ROWS - 1; y++) {
            for (int x = 1; x < COLUMNS - 1; x++) {
                u[y][x] = smooth(before, y, x);
            }
        }
    }
}
