package dev.heddle.it.build;

import dev.heddle.annotations.Index;
import dev.heddle.annotations.Stencil;

/** The kernel whose emitted files the plugin's tests build, change and break. */
final class Sample {
    /** The line of the kernel's body. */
    static final int LINE = 15;

    private Sample() {}

    @Stencil
    static float halve(float[] a, @Index int i) {
        return a[i] * 0.5f;
    }
}
