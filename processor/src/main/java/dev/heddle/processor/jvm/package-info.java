/** Writes a kernel's JVM form. */
package dev.heddle.processor.jvm;
