package dev.heddle.it.generated;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.it.support.Devices;
import java.io.IOException;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.Tag;
import net.jqwik.api.lifecycle.AddLifecycleHook;
import net.jqwik.api.lifecycle.AroundPropertyHook;
import net.jqwik.api.lifecycle.PropertyExecutionResult;
import net.jqwik.api.lifecycle.PropertyExecutor;
import net.jqwik.api.lifecycle.PropertyLifecycleContext;

/**
 * Random well-typed kernels give their methods' answers and failures on every device. {@code -Dheddle.test.kernels=N}
 * says how many to try, and {@code -Dheddle.test.seed=S} which.
 */
class GeneratedKernelsTest {
    /** A native compiler takes seconds over each kernel. */
    private static final int USUAL_COUNT = List.of("cpu", "reference").containsAll(Devices.names()) ? 50 : 3;

    private static final int COUNT = Integer.getInteger("heddle.test.kernels", USUAL_COUNT);
    private static final int BATCH_SIZE = Math.min(COUNT, 50);

    /** A batch is not shrunk: its report already singles out the shortest kernel that differs. */
    @Property(shrinking = ShrinkingMode.OFF)
    @Tag("device")
    @AddLifecycleHook(Switches.class)
    void devicesAgreeWithTheMethods(@ForAll("batches") Batch batch) throws IOException, ClassNotFoundException {
        assertThat(batch.differences(Devices.names()).stream().findFirst()).isEmpty();
    }

    @Provide
    Arbitrary<Batch> batches() {
        return Arbitraries.randomValue(random ->
                new Batch(random.longs(BATCH_SIZE).mapToObj(Program::of).toList()));
    }

    static final class Switches implements AroundPropertyHook {
        @Override
        public PropertyExecutionResult aroundProperty(PropertyLifecycleContext context, PropertyExecutor property) {
            context.attributes().setSeed(System.getProperty("heddle.test.seed", "1"));
            context.attributes().setTries((COUNT + BATCH_SIZE - 1) / BATCH_SIZE);
            return property.execute();
        }
    }
}
