package dev.heddle.it.files;

import dev.heddle.annotations.Boundary;
import dev.heddle.annotations.Components;
import dev.heddle.annotations.Edge;
import dev.heddle.annotations.Index;
import dev.heddle.annotations.State;
import dev.heddle.annotations.Stencil;
import dev.heddle.it.support.Primitive;
import dev.heddle.library.Npy;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A simulation that saves itself after every step, and goes on from there when it is started again. */
final class Stirring {
    static final int ROWS = 300;
    static final int COLUMNS = 500;

    private Stirring() {}

    /** The first component counts the steps, and the second never forgets a wrong bit. */
    @Stencil
    @Components(2)
    static int[] stir(@State @Boundary(Edge.WRAP) int[][][] u, @Index int y, @Index int x) {
        return new int[] {u[0][y][x] + 1, 31 * u[1][y - 1][x] + (u[1][y][x + 1] ^ u[0][y][x]) + u[1][y + 1][x]};
    }

    static int[][][] start() {
        int[][][] u = new int[2][ROWS][COLUMNS];
        for (int i = 0; i < ROWS * COLUMNS; i++) {
            u[1][i / COLUMNS][i % COLUMNS] = (int) Bits.of(Primitive.INT, i);
        }
        return u;
    }

    /** Takes the checkpoint, and the step at which to stop. */
    public static void main(String[] arguments) throws IOException {
        Path checkpoint = Path.of(arguments[0]);
        try (Device device = Device.open()) {
            Grid<int[][][]> u =
                    Files.exists(checkpoint) ? Npy.read(device, int[][][].class, checkpoint) : device.copyOf(start());
            int step = u.slice(1, 0, 1).toArray()[0][0][0];
            System.out.println("from step " + step);
            for (; step < Integer.parseInt(arguments[1]); step++) {
                StirringKernels.on(device).stirSteps(1, u);
                Npy.write(checkpoint, u);
            }
        }
    }
}
