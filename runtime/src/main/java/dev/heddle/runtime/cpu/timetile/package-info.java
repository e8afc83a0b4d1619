/** Overlapped time tiles in rings of rows, for the JVM form. */
package dev.heddle.runtime.cpu.timetile;
