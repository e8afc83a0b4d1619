package dev.heddle.it.points;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.annotations.Edge;
import dev.heddle.it.support.Boundaries;
import dev.heddle.it.support.Cells;
import dev.heddle.it.support.ChildJvm;
import dev.heddle.it.support.ChildProcess;
import dev.heddle.it.support.Cpus;
import dev.heddle.it.support.OnEveryDevice;
import dev.heddle.it.support.OnTheCpu;
import dev.heddle.it.support.PlainPoints;
import dev.heddle.it.support.Primitive;
import dev.heddle.it.support.Tools;
import dev.heddle.library.Interpolation;
import dev.heddle.library.Points;
import dev.heddle.runtime.Batch;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

@SuppressWarnings("try") // A batch need only be open.
class PointsInBatchesTest {
    private static final int COUNT = 12;

    private final Random random = new Random(1);

    @OnEveryDevice
    void stepsWithSourcesAndProbesGiveTheBitsOfPlainLoops(Device device) {
        for (Interpolation interpolation : Interpolation.values()) {
            checkBoth(device, interpolation);
        }
    }

    @OnTheCpu
    void andSoTheyDoInTinyTiles() {
        for (int round = 0; round < (Tools.LONG ? 3000 : 45); round++) {
            String tile = "1," + (1 + random.nextInt(40)) + "," + (1 + random.nextInt(6)) + ","
                    + (random.nextBoolean() ? 100 : 2 + random.nextInt(12));
            Interpolation interpolation = List.of(Interpolation.values()).get(round % 3);
            try (Cpus cpus = new Cpus("tile=" + tile + " threads=" + (1 + random.nextInt(3)))) {
                cpus.each(device -> checkBoth(device, interpolation));
            }
        }
    }

    @Test
    void theyJoinTheChain() {
        assertThat(ChildProcess.of(ChildProcess.jdkTool("java"), "-XX:TieredStopAtLevel=1", "-Dheddle.profile=true")
                        .with("-Dheddle.cpu.tile=1,100,4,100", "-cp", ChildJvm.CLASS_PATH, Ripples.class.getName())
                        .run()
                        .success())
                .containsPattern(
                        "Fused Ripples.deep, Transfers.addDoubles, Transfers.sampleDoubles.*: \\d+ calls in 1 chain")
                .doesNotContain("Not fused");
    }

    private void checkBoth(Device device, Interpolation interpolation) {
        RipplesKernels kernels = RipplesKernels.on(device);
        int[] flat = {20 + random.nextInt(150), 3 + random.nextInt(40)};
        check(device, interpolation, (float[][]) Cells.random(Primitive.FLOAT, flat, random), kernels::flatInto, u -> {
            float[][] wide = (float[][]) extended(u, Edge.WRAP);
            return (float[][]) Cells.filled(Primitive.FLOAT, flat, at -> Ripples.flat(wide, at[0] + 2, at[1] + 2));
        });
        int[] deep = {20 + random.nextInt(60), 3 + random.nextInt(20), 3};
        check(
                device,
                interpolation,
                (double[][][]) Cells.random(Primitive.DOUBLE, deep, random),
                kernels::deepInto,
                u -> {
                    double[][][] wide = (double[][][]) extended(u, Edge.CONSTANT);
                    return (double[][][]) Cells.filled(
                            Primitive.DOUBLE, deep, at -> Ripples.deep(wide, at[0] + 2, at[1] + 2, at[2] + 2));
                });
    }

    /** A step goes into a temporary, in place, or both, and sources may play back what the probes have just heard. */
    private <A> void check(
            Device device,
            Interpolation interpolation,
            A start,
            BiConsumer<Grid<A>, Grid<A>> into,
            UnaryOperator<A> plain) {
        int[] shape = Cells.shape(start);
        PlainPoints from = PlainPoints.random(COUNT, shape, interpolation, random);
        PlainPoints to = PlainPoints.random(COUNT, shape, interpolation, random);
        Object wavelets = Cells.random(Cells.type(start), new int[] {Ripples.STEPS, COUNT}, random);
        Object traces = Cells.copy(wavelets);
        Grid<A> u = device.copyOf(start);
        Grid<?> played = device.copyOf(wavelets);
        Grid<?> heard = device.copyOf(traces);
        boolean echoes = random.nextInt(4) == 0;
        A expected = start;
        try (Batch batch = device.batch();
                Points sources = Points.on(device, from.positions(), interpolation);
                Points probes = Points.on(device, to.positions(), interpolation)) {
            for (int t = 0; t < Ripples.STEPS; t++) {
                boolean inPlace = random.nextBoolean();
                Grid<A> next = inPlace ? u : device.zeros(type(start), shape);
                into.accept(next, u);
                sources.addInto(next, echoes ? heard : played, t / 2);
                probes.sampleInto(heard, t, next);
                expected = plain.apply(expected);
                from.add(expected, echoes ? traces : wavelets, t / 2);
                to.sample(traces, t, expected);
                if (!inPlace) {
                    into.accept(u, next);
                    next.close();
                    expected = plain.apply(expected);
                }
            }
        }
        Cells.assertHolds(u, expected, interpolation + " field");
        Cells.assertHolds(heard, traces, interpolation + " traces");
    }

    @SuppressWarnings("unchecked") // Arrays of primitives have no subtypes.
    private static <A> Class<A> type(A array) {
        return (Class<A>) array.getClass();
    }

    private static Object extended(Object array, Edge edge) {
        return Boundaries.extended(array, Collections.nCopies(Cells.shape(array).length, edge), 0, 2);
    }
}
