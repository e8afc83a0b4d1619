/** Prints a kernel's JVM form, and compiles it. */
package dev.heddle.processor.jvm;
