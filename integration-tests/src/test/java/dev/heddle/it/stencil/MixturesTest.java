package dev.heddle.it.stencil;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.it.support.Cells;
import dev.heddle.it.support.OnEveryDevice;
import dev.heddle.it.support.Primitive;
import dev.heddle.it.support.Reflection;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import java.lang.reflect.Method;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MixturesTest {
    private static final List<String> KERNELS = List.of("mixed", "narrow");
    private static final int LENGTH = 2003;

    @OnEveryDevice
    void typesAndBranchesMixAsInJavaOnEdgeValues(Device device) {
        KERNELS.forEach(name -> check(device, name));
    }

    @Test
    void theKernelsHaveVectorCode() {
        for (String name : KERNELS) {
            String descriptor = "/META-INF/heddle/" + Mixtures.class.getName() + "/" + name + "-0.kernel";
            assertThat(Mixtures.class.getResourceAsStream(descriptor))
                    .asString(StandardCharsets.UTF_8)
                    .contains("native-entry schedule=VECTOR ");
        }
    }

    private static void check(Device device, String name) {
        Random random = new Random(3);
        Method method = Reflection.method(Mixtures.class, name);
        List<Object> arrays = Stream.of(method.getParameterTypes())
                .filter(Class::isArray)
                .map(Primitive::of)
                .map(type -> type.array(LENGTH, i -> random.nextInt(4) == 0 ? type.any(random) : type.edge(random)))
                .toList();
        List<List<Object>> elements = IntStream.range(0, LENGTH)
                .mapToObj(i -> Reflection.components(Reflection.invoke(
                        method,
                        null,
                        Stream.concat(arrays.stream(), Stream.of(i)).toList())))
                .toList();
        MixturesKernels kernels = MixturesKernels.on(device);
        List<Object> inputs = arrays.stream().<Object>map(device::copyOf).toList();
        List<Object> outputs = Reflection.components(Reflection.call(kernels, name, inputs));
        for (int component = 0; component < outputs.size(); component++) {
            int chosen = component;
            Primitive type = Primitive.components(method.getReturnType()).get(component);
            Cells.assertHolds(
                    (Grid<?>) outputs.get(component),
                    type.array(LENGTH, i -> elements.get(i).get(chosen)),
                    name);
        }
    }
}
