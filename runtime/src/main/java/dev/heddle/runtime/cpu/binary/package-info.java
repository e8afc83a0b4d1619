/**
 * Finds, compiles and loads a kernel's machine code, and calls it. A program's first result waits for a prebuilt binary
 * to load, so that path uses no lambda, stream, pattern, digest or logger, all of which are slow to start.
 */
package dev.heddle.runtime.cpu.binary;
