/** Signatures to the source of a launcher class. */
package dev.heddle.processor.launcher;
