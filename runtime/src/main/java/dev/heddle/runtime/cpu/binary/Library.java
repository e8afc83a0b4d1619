package dev.heddle.runtime.cpu.binary;

import java.util.function.IntToLongFunction;

/**
 * A kernel's library, which gives the address of each entry. The class is defined anew for every library, in a loader
 * of its own: each exports the same symbol, and the JVM unloads a library only with its loader.
 */
public final class Library implements IntToLongFunction {
    public Library(String file) {
        System.load(file);
    }

    @Override
    public long applyAsLong(int number) {
        return entry(number);
    }

    private static native long entry(int number);
}
