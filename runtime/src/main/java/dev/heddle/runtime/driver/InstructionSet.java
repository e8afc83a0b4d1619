package dev.heddle.runtime.driver;

import java.util.Locale;

/** The vector instructions that a kernel's CPU binary uses. */
public enum InstructionSet {
    /** All of x86-64-v3. */
    AVX2,
    /** All of x86-64-v4. */
    AVX512,
    NEON;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
