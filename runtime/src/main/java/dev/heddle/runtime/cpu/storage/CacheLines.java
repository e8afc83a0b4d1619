package dev.heddle.runtime.cpu.storage;

import dev.heddle.runtime.cpu.binary.Bridge;
import dev.heddle.runtime.format.ElementType;

/** Where the cells of an array meet cache lines. */
public final class CacheLines {
    public static final int BYTES = 64;
    private static final int HEADER_BYTES = 16;

    private CacheLines() {}

    public static int cells(ElementType type) {
        return BYTES / type.bytes();
    }

    /** The position of the first cell that starts a line, if the array's header does. */
    public static int lead(ElementType type) {
        return (BYTES - HEADER_BYTES) / type.bytes();
    }

    /** The same for an array where it now lies. Without native code to ask, it is right for a large one under G1. */
    static int lead(ElementType type, Object array) {
        return Bridge.isLoaded() ? (-Bridge.addressBits(array) & (BYTES - 1)) / type.bytes() : lead(type);
    }
}
