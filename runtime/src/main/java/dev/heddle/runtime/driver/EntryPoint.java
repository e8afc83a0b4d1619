package dev.heddle.runtime.driver;

/** A function that the host launches. Its shared memory is declared in its source. */
public interface EntryPoint {
    /** May be less than the device's limit, where the function needs many registers. */
    int maxThreadsPerBlock();

    /** How many blocks of this size a multiprocessor holds at once. OpenCL cannot tell, and gives an estimate. */
    int residentBlocks(int threadsPerBlock);

    /** Queues a launch. The arguments may be changed as soon as this returns. */
    void launch(Dim3 blocks, Dim3 threads, Arguments arguments);
}
