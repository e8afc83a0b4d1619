/** Runs the calls of a batch together, as a wavefront through the caches. */
package dev.heddle.runtime.cpu.chain;
