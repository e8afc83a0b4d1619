/**
 * The everyday and library sets: kernels as a new user writes them, each beside the parallel loop that a skilled Java programmer
 * would write on the same arrays, and beside a parallel loop over the kernel's own method.
 */
package dev.heddle.benchmarks.everyday;
