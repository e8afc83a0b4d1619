package dev.heddle.runtime.backend;

import dev.heddle.runtime.format.ElementType;

/** A device's memory for one grid and its views: cells of one type, numbered from zero. */
public interface Storage {
    ElementType type();

    long size();

    /** Whether it has no memory yet, and takes that when a call first needs all of it. */
    default boolean isDeferred() {
        return false;
    }

    /**
     * Hears that a call begins (1) or ends (-1) which reads the storage beside one that was there first. While there is
     * no such call, the one that has the storage has it to itself.
     */
    default void addLaterReaders(int change) {}
}
