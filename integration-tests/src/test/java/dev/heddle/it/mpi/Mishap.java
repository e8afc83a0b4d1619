package dev.heddle.it.mpi;

import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import java.util.concurrent.Semaphore;

/** A program whose second process goes astray, in the way that its argument names, while the others step on. */
enum Mishap {
    NONE,
    CRASHES,
    THROWS,
    EXITS,
    READS_ALONE,

    /** The same, while every process has a thread that keeps its JVM alive. */
    LINGERS;

    public static void main(String[] arguments) {
        if (valueOf(arguments[0]) == LINGERS) {
            new Thread(new Semaphore(0)::acquireUninterruptibly).start();
        }
        try (Device device = Device.open()) {
            Grid<int[][]> u = device.zeros(int[][].class, 60, 4);
            if (device.process() == 1) {
                System.out.println("process 1 " + arguments[0]);
                valueOf(arguments[0]).strike(u);
            }
            SpreadKernels.on(device).blurSteps(50, u);
            device.synchronize();
            System.out.println("finished on " + device);
        }
    }

    private void strike(Grid<int[][]> u) {
        switch (this) {
            case NONE -> {}
            case CRASHES -> Runtime.getRuntime().halt(3);
            case THROWS -> throw new AssertionError("the program's own fault");
            case EXITS -> System.exit(0);
            case READS_ALONE, LINGERS -> u.toArray();
        }
    }
}
