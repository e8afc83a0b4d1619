/** Grids on the Java heap. */
package dev.heddle.runtime.cpu.storage;
