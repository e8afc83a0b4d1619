/**
 * What the Maven and Gradle plugins share: one build of a directory's kernels, with the compiler for each target, the
 * cache, and what is written. It is no API for programs.
 */
package dev.heddle.toolchain;
