/** Grids in blocks: who owns which cells, how that is chosen, and how cells travel. */
package dev.heddle.runtime.mpi.grid;
