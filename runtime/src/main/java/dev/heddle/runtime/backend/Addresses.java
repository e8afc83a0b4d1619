package dev.heddle.runtime.backend;

import dev.heddle.runtime.format.ElementType;

/** Lets another library, such as MPI, work on the memory of a device. */
public interface Addresses {
    /** Where a storage starts. The calling thread has the device current afterwards, as such a library expects. */
    long of(Storage storage);

    /** The memory of a storage of bytes with one axis, as cells of a type. It lasts until that storage is freed. */
    Storage as(ElementType type, Storage bytes);

    /** As {@link Backend#copy}, but with one kernel for a box of any shape, if the device can compile that. */
    void copyBox(View source, View target);
}
