package dev.heddle.benchmarks.workload;

import dev.heddle.library.Points;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** The stencil set's wave, with a source and a thousand receivers in every step. Each point lies amid eight cells. */
public record ShotWorkload(Workload wave) implements Workload {
    private static final int RECEIVERS = 1000;

    @Override
    public String name() {
        return "shot";
    }

    @Override
    public int count() {
        return wave.count();
    }

    @Override
    public List<Integer> shape() {
        return wave.shape();
    }

    @Override
    public long elements() {
        return wave.elements();
    }

    @Override
    public long bytes() {
        return wave.bytes();
    }

    @Override
    @SuppressWarnings("unchecked") // That of the wave in floats.
    public Trial inJava() {
        MethodSteps<float[][][]> method = new MethodSteps<>((Formula<float[][][]>) Formula.named("wave"), shape());
        List<float[][][]> arrays = new ArrayList<>(inputs());
        float[][] wavelet = wavelet();
        float[][] traces = new float[count()][RECEIVERS];
        double[][] positions = positions();
        Runnable call = () -> {
            for (int step = 0; step < count(); step++) {
                float[][][] next = Data.create(float[][][].class, shape(), position -> 0);
                method.step(next, arrays);
                arrays.set(1, arrays.set(0, next));
                for (int corner = 0; corner < 8; corner++) {
                    row(next, positions[0], corner)[(int) positions[0][2] + corner % 2] += 0.125f * wavelet[step][0];
                }
                for (int point = 0; point < RECEIVERS; point++) {
                    traces[step][point] = 0;
                    for (int corner = 0; corner < 8; corner++) {
                        traces[step][point] +=
                                0.125f * row(next, positions[point], corner)[(int) positions[point][2] + corner % 2];
                    }
                }
            }
        };
        return new JavaTrial(
                () -> arrays.subList(0, 2).forEach(state -> Data.fill(state, Data::fraction)),
                call,
                () -> {},
                () -> Data.digest(arrays.get(0)) + Data.digest(traces));
    }

    @Override
    public Trial on(Device device) {
        List<float[][][]> inputs = inputs();
        List<Grid<float[][][]>> grids = inputs.stream().map(device::copyOf).toList();
        Points source = Points.on(device, new double[][] {positions()[0]});
        Points receivers = Points.on(device, positions());
        Grid<float[][]> wavelet = device.copyOf(wavelet());
        Grid<float[][]> traces = device.zeros(float[][].class, count(), RECEIVERS);
        Runnable call = () -> {
            for (int step = 0; step < count(); step++) {
                FloatStencilsKernels.on(device).waveSteps(1, grids.get(0), grids.get(1), grids.get(2));
                source.addInto(grids.get(0), wavelet, step);
                receivers.sampleInto(traces, step, grids.get(0));
            }
        };
        return new JavaTrial(
                () -> IntStream.range(0, 2).forEach(state -> grids.get(state).copyFrom(inputs.get(state))),
                call,
                device::synchronize,
                () -> Data.digest(grids.get(0).toArray()) + Data.digest(traces.toArray()));
    }

    private static float[] row(float[][][] field, double[] position, int corner) {
        return field[(int) position[0] + corner / 4][(int) position[1] + corner / 2 % 2];
    }

    private List<float[][][]> inputs() {
        return Formula.named("wave").inputs().stream()
                .map(value -> Data.create(float[][][].class, shape(), value))
                .toList();
    }

    private float[][] wavelet() {
        return Data.create(float[][].class, List.of(count(), 1), Data::fraction);
    }

    /** All over the cube, and the first is also the source. */
    private double[][] positions() {
        return IntStream.range(0, RECEIVERS)
                .mapToObj(point -> IntStream.range(0, 3)
                        .mapToDouble(axis -> Math.floorMod(Data.noise(3 * point + axis), shape().get(axis) - 1) + 0.5)
                        .toArray())
                .toArray(double[][]::new);
    }
}
