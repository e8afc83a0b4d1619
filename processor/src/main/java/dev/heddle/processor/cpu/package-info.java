/** Turns a kernel into the loop IR of its native CPU code. An entry computes one box or run on the calling thread. */
package dev.heddle.processor.cpu;
