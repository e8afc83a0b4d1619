/** Kernels on a process's block, with halos from the others: one pass, and the deep halos of {@code Steps}. */
package dev.heddle.runtime.mpi.halo;
