/** Prints loop IR as C-like source with Java's arithmetic. CUDA, HIP, OpenCL C and C for the CPU are dialects of one printer. */
package dev.heddle.processor.c;
