package dev.heddle.runtime.driver;

/** A kernel's GPU module, loaded into a context. */
public interface Program {
    /** Looks up a function by the name that its entry has. Keep the result. */
    EntryPoint entryPoint(String function);

    /** Whether its fences order memory between blocks. If not, a lock holds only among the threads of one block. */
    default boolean fencesDevice() {
        return true;
    }
}
