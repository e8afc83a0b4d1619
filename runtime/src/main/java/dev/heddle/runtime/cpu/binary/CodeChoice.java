package dev.heddle.runtime.cpu.binary;

import dev.heddle.runtime.driver.InstructionSet;
import java.util.Locale;

/** The form of CPU code that {@code heddle.cpu.code} asks for. */
public enum CodeChoice {
    /** Native code where it can run, and the JVM form elsewhere. */
    BEST,
    JVM,
    /** Native code or an exception, for every kernel that has C source. */
    NATIVE,
    /** As {@link #NATIVE}, with these instructions. */
    AVX2,
    AVX512,
    NEON;

    static final String PROPERTY = "heddle.cpu.code";

    /**
     * Reads the property.
     *
     * @throws IllegalArgumentException if it names no choice
     */
    public static CodeChoice fromProperties() {
        String value = System.getProperty(PROPERTY, "");
        for (CodeChoice choice : values()) {
            if (value.isEmpty() ? choice == BEST : value.equals(choice.toString())) {
                return choice;
            }
        }
        throw new IllegalArgumentException(
                PROPERTY + " is '" + value + "', but must be best, jvm, native, avx2, avx512 or neon");
    }

    boolean allows(InstructionSet instructions) {
        return this == BEST || this == NATIVE || name().equals(instructions.name());
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
