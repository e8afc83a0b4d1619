package dev.heddle.runtime.driver;

/** A function that the host launches. Its shared memory is declared in its source. */
public interface EntryPoint {
    /** May be less than the device's limit, where the function needs many registers. */
    int maxThreadsPerBlock();

    /** How many blocks of this size a multiprocessor holds at once. OpenCL cannot tell, and gives an estimate. */
    int residentBlocks(int threadsPerBlock);
}
