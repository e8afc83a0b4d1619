package dev.heddle.runtime.driver;

/** The size of a grid in blocks, or of a block in threads. */
public record Dim3(int x, int y, int z) {
    public static Dim3 of(int x) {
        return new Dim3(x, 1, 1);
    }
}
