package pinned;

import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import dev.heddle.runtime.Region;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;

/** Checks the parts that its arguments name against plain loops, on the default device, and says so for each. */
public final class Program {
    private static final int ROWS = 67;
    private static final int COLUMNS = 131;
    private static final int LENGTH = 10_007;
    private static final float ALPHA = 0.2f;

    private final Device device;
    private final ModelKernels kernels;
    private final float[][] plate = Loops.plate(ROWS, COLUMNS);
    private final float[] values = Loops.plate(4, LENGTH)[3];
    private final int[] shuffle =
            IntStream.range(0, LENGTH).map(i -> (i * 577 + 5) % LENGTH).toArray();

    private Program(Device device) {
        this.device = device;
        kernels = ModelKernels.on(device);
    }

    public static void main(String[] parts) throws ReflectiveOperationException {
        try (Device device = Device.open()) {
            Program program = new Program(device);
            for (String part : parts) {
                Program.class.getDeclaredMethod(part).invoke(program);
                System.out.println(part + " agrees on " + device.name());
            }
        }
    }

    void heat() {
        Grid<float[][]> u = device.copyOf(plate);
        kernels.heatSteps(19, u, ALPHA);
        expect(u.toArray(), Loops.heat(19, plate, ALPHA));
    }

    void wave() {
        double[][][] now = Loops.ripples(13, 11, 37, 5);
        double[][][] before = Loops.ripples(13, 11, 37, 3);
        Grid<double[][][]> nowGrid = device.copyOf(now);
        Grid<double[][][]> beforeGrid = device.copyOf(before);
        kernels.waveSteps(7, nowGrid, beforeGrid);
        for (int step = 0; step < 7; step++) {
            double[][][] next = Loops.wave(now, before);
            before = now;
            now = next;
        }
        expect(nowGrid.toArray(), now);
        expect(beforeGrid.toArray(), before);
    }

    void bytes() {
        byte[][] cells = Loops.specks(ROWS, COLUMNS);
        Grid<byte[][]> u = device.copyOf(cells);
        kernels.paritySteps(6, u);
        for (int step = 0; step < 6; step++) {
            cells = Loops.parity(cells);
        }
        expect(u.toArray(), cells);
    }

    void gather() {
        float[] picked = new float[LENGTH];
        for (int i = 0; i < LENGTH; i++) {
            picked[i] = values[shuffle[i]];
        }
        expect(kernels.pick(device.copyOf(shuffle), device.copyOf(values)).toArray(), picked);
    }

    void edges() {
        Grid<float[][]> u = device.copyOf(plate);
        expectOutOfBounds("slope", () -> kernels.slope(u).toArray());
        expectOutOfBounds("pick", () -> kernels.pick(device.copyOf(new int[] {0, LENGTH}), device.copyOf(values))
                .toArray());
        float[][] slopes = new float[ROWS][COLUMNS];
        for (int y = 0; y < ROWS; y++) {
            for (int x = 0; x < COLUMNS - 1; x++) {
                slopes[y][x] = plate[y][x + 1] - plate[y][x];
            }
        }
        expect(kernels.within(Region.of(ROWS, COLUMNS - 1)).slope(u).toArray(), slopes);
    }

    void views() {
        Grid<float[][]> u = device.copyOf(plate);
        kernels.heatSteps(3, u.slice(0, 5, 40), ALPHA);
        float[][] cells = plate.clone();
        System.arraycopy(Loops.heat(3, Arrays.copyOfRange(plate, 5, 40), ALPHA), 0, cells, 5, 35);
        float[] flat = new float[ROWS * COLUMNS];
        for (int y = 0; y < ROWS; y++) {
            System.arraycopy(cells[y], 0, flat, y * COLUMNS, COLUMNS);
        }
        expect(u.reshape(float[].class, flat.length).toArray(), flat);
    }

    void greatest() {
        int at = 0;
        for (int i = 0; i < LENGTH; i++) {
            at = values[i] > values[at] ? i : at;
        }
        expect(kernels.greatest(device.copyOf(values)), new Model.Best(values[at], at));
    }

    void sums() {
        float[] sums = new float[COLUMNS];
        for (float[] row : plate) {
            for (int x = 0; x < COLUMNS; x++) {
                sums[x] += row[x];
            }
        }
        expect(kernels.columnSums(device.copyOf(plate)).toArray(), sums);
    }

    void scan() {
        int[] sums = shuffle.clone();
        for (int i = 1; i < LENGTH; i++) {
            sums[i] += sums[i - 1];
        }
        expect(kernels.runningSum(device.copyOf(shuffle)).toArray(), sums);
    }

    void histogram() {
        long[] counts = new long[10];
        for (int value : shuffle) {
            counts[value % 10]++;
        }
        expect(kernels.lastDigit(10, device.copyOf(shuffle)).toArray(), counts);
    }

    void scatter() {
        float[] placed = new float[LENGTH];
        for (int i = 0; i < LENGTH; i++) {
            placed[shuffle[i]] = values[i];
        }
        expect(kernels.place(LENGTH, device.copyOf(shuffle), device.copyOf(values)).toArray(), placed);
    }

    /** Takes turns on one grid with the class that {@code pinned.newer} names, which makes 3 steps at a rate of 1/8. */
    @SuppressWarnings("unchecked")
    void turns() throws ReflectiveOperationException {
        BiConsumer<Device, Grid<float[][]>> newer = (BiConsumer<Device, Grid<float[][]>>)
                Class.forName(System.getProperty("pinned.newer")).getConstructor().newInstance();
        Grid<float[][]> u = device.copyOf(plate);
        float[][] cells = plate;
        for (int steps : new int[] {1, 2, 9}) {
            newer.accept(device, u);
            kernels.heatSteps(steps, u, ALPHA);
            newer.accept(device, u);
            u = kernels.heat(u, ALPHA);
            cells = Loops.heat(steps, Loops.heat(3, cells, 0.125f), ALPHA);
            cells = Loops.heat(1, Loops.heat(3, cells, 0.125f), ALPHA);
        }
        expect(u.toArray(), cells);
    }

    private static void expect(Object actual, Object expected) {
        if (!Objects.deepEquals(actual, expected)) {
            throw new AssertionError("The result differs from the plain loop's");
        }
    }

    private static void expectOutOfBounds(String kernel, Runnable call) {
        try {
            call.run();
        } catch (IndexOutOfBoundsException e) {
            if (e.getMessage().contains(kernel)) {
                return;
            }
            throw new AssertionError("The message does not name " + kernel, e);
        }
        throw new AssertionError(kernel + " read out of range and did not throw");
    }
}
