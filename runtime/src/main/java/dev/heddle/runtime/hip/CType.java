package dev.heddle.runtime.hip;

/** The C types in HIP's signatures. An enum is an {@code INT}, and every handle a {@code POINTER}. */
enum CType {
    UNSIGNED_CHAR,
    UNSIGNED_SHORT,
    INT,
    UNSIGNED_INT,
    SIZE,
    POINTER
}
