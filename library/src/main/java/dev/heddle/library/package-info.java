/**
 * Functions for kernels, in plain Java, so that they have the same bits on the JVM and on every device, and {@link
 * dev.heddle.library.Points}. Their results never change between releases.
 *
 * <p>None uses {@code Math.fma}, which is very slow on a processor without it. Wherever a product must not be rounded, its
 * factors are short enough for it to be exact, so a kernel that lets products fuse keeps the accuracy. The {@code float}
 * functions use no {@code double}.
 */
package dev.heddle.library;
