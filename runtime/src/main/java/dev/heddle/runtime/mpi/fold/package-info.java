/** Kernels whose results cross the cuts: reductions, scans, sweeps, scatters and filters. */
package dev.heddle.runtime.mpi.fold;
