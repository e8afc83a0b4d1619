/** Takes native code over an index space in tiles, one step or several to a pass over memory. */
package dev.heddle.runtime.cpu.wavefront;
