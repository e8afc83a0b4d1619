package dev.heddle.runtime.backend;

import dev.heddle.runtime.format.ElementType;

/** A device's memory for one grid and its views: cells of one type, numbered from zero. */
public interface Storage {
    ElementType type();

    long size();
}
