/** Prints loop IR as C-like source with Java's arithmetic. CUDA, HIP and OpenCL C are dialects of one printer. */
package dev.heddle.processor.c;
