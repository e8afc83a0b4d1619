/** The chains of a batch, each with one exchange of deep halos. */
package dev.heddle.runtime.mpi.chain;
