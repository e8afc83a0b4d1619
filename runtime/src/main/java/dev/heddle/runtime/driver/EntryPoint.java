package dev.heddle.runtime.driver;

/** A function that the host launches. Its shared memory is declared in its source. */
public interface EntryPoint {
    /** May be less than the device's limit, where the function needs many registers. */
    int maxThreadsPerBlock();

    /** How many blocks of this size a multiprocessor holds at once. OpenCL cannot tell, and gives an estimate. */
    int residentBlocks(int threadsPerBlock);

    /** The memory that each thread takes beyond its registers: for local arrays, spills and the math library's stack. */
    default int localBytes() {
        return 0;
    }
}
