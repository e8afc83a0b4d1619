package dev.heddle.runtime.driver.support;

/** The C types of foreign functions. An enum is an {@code INT}, and every handle a {@code POINTER}. */
public enum CType {
    UNSIGNED_CHAR,
    UNSIGNED_SHORT,
    INT,
    UNSIGNED_INT,
    SIZE,
    POINTER
}
