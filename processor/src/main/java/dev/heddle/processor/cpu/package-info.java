/** Kernel IR to JVM classes: row kernels and folds, as plain Java and for the Vector API. */
package dev.heddle.processor.cpu;
