package dev.heddle.it.language;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.heddle.it.support.OnEveryDevice;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import dev.heddle.runtime.Region;
import java.util.Random;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The method, called for the element that a device names, fails with the index and the length that it names. */
class IndexFailureTest {
    private static final Pattern MESSAGE = Pattern.compile(
            "(Index -?\\d+ out of bounds for length \\d+) on (axis \\d of \\w+) in kernel .*\\), at (.*)");

    private static final int[][] SHAPES = {{70, 131}, {300, 3}};
    private static final int KEYS = 50;

    /** It keeps the keys in range, so a cell fails in the first step or never. */
    private static final int[] TABLE =
            IntStream.range(0, KEYS).map(key -> (7 * key + 1) % KEYS).toArray();

    private final Random random = new Random(1);

    @OnEveryDevice
    void oneBadKeyIsFoundByEveryKindOfCall(Device device) {
        SubscriptingKernels kernels = SubscriptingKernels.on(device);
        Grid<int[]> table = device.copyOf(TABLE);
        for (int[] shape : SHAPES) {
            int[][] keys = keys(shape);
            keys[shape[0] - 9][shape[1] - 2] = -4;
            Stream.<Consumer<Grid<int[][]>>>of(
                            grid -> kernels.lookUp(grid, table),
                            grid -> kernels.lookUpInto(grid, grid, table),
                            grid -> kernels.lookUpSteps(12, grid, table),
                            grid -> kernels.running(grid, table),
                            grid -> kernels.counted(KEYS, grid, table))
                    .forEach(call -> assertBlames(
                            device,
                            "axis 0 of table",
                            () -> call.accept(device.copyOf(keys)),
                            at -> Subscripting.lookUp(keys, TABLE, at[0], at[1])));
        }
    }

    @OnEveryDevice
    void whereAllElementsFailTheValuesAreThoseOfOne(Device device) {
        int[][] keys = new int[200][300];
        for (int cell = 0; cell < 200 * 300; cell++) {
            keys[cell / 300][cell % 300] = KEYS + cell;
        }
        assertBlames(
                device,
                "axis 0 of table",
                () -> SubscriptingKernels.on(device).lookUp(device.copyOf(keys), device.copyOf(TABLE)),
                at -> Subscripting.lookUp(keys, TABLE, at[0], at[1]));
    }

    @OnEveryDevice
    void theFirstAxisThatIsOutOfBoundsIsNamed(Device device) {
        int[][] table = new int[6][9];
        for (int key : new int[] {6, 7 * 9, 7 * 9 + 6}) {
            int[][] keys = new int[40][70];
            keys[33][41] = key;
            assertBlames(
                    device,
                    key % 7 == 6 ? "axis 0 of table" : "axis 1 of table",
                    () -> SubscriptingKernels.on(device).either(device.copyOf(keys), device.copyOf(table)),
                    at -> Subscripting.either(keys, table, at[0], at[1]));
        }
    }

    /** Under MPI these run on windows of the rows. */
    @OnEveryDevice
    void rowsCountFromTheStartOfTheWholeGrid(Device device) {
        SubscriptingKernels kernels = SubscriptingKernels.on(device);
        for (int[] shape : SHAPES) {
            int[][] u = keys(shape);
            Consumer<int[]> below = at -> Subscripting.below(u, at[0], at[1]);
            assertBlames(device, "axis 0 of u", () -> kernels.below(device.copyOf(u)), below);
            assertBlames(device, "axis 0 of u", () -> kernels.belowSteps(8, device.copyOf(u)), below);
            assertBlames(
                    device,
                    "axis 0 of u",
                    () -> kernels.within(Region.of(shape[0] / 2 + 1, shape[1])).everyOther(device.copyOf(u)),
                    at -> Subscripting.everyOther(u, at[0], at[1]));
            int[] weights = new int[3 * shape[0] - 20];
            assertBlames(
                    device,
                    "axis 0 of weights",
                    () -> kernels.byRow(device.copyOf(u), device.copyOf(weights), 3),
                    at -> Subscripting.byRow(u, weights, 3, at[0], at[1]));
        }
    }

    @OnEveryDevice
    void aFoldedIndexIsNamedToo(Device device) {
        int[][] keys = new int[40][37];
        int[][] b = new int[37][70];
        keys[29][21] = KEYS - 1;
        b[21][50] = 5;
        assertBlames(
                device,
                "axis 0 of table",
                () -> SubscriptingKernels.on(device)
                        .product(device.copyOf(keys), device.copyOf(b), device.copyOf(TABLE)),
                at -> Subscripting.product(keys, b, TABLE, at[0], at[1], at[2]));
    }

    private static void assertBlames(Device device, String axis, Runnable call, Consumer<int[]> method) {
        Throwable thrown = catchThrowable(() -> {
            call.run();
            device.synchronize();
        });
        assertThat(thrown).isInstanceOf(ArrayIndexOutOfBoundsException.class);
        Matcher message = MESSAGE.matcher(thrown.getMessage());
        assertThat(message.matches()).as(thrown.getMessage()).isTrue();
        int[] element = Stream.of(message.group(3).split(", "))
                .mapToInt(index -> Integer.parseInt(index.substring(index.indexOf('=') + 1)))
                .toArray();
        assertThat(catchThrowable(() -> method.accept(element)))
                .as(thrown.getMessage())
                .hasMessage(message.group(1));
        assertThat(message.group(2)).isEqualTo(axis);
    }

    private int[][] keys(int[] shape) {
        return Stream.generate(() -> random.ints(shape[1], 0, KEYS).toArray())
                .limit(shape[0])
                .toArray(int[][]::new);
    }
}
