/** A device whose grids are split into blocks between processes, each of which has a device of any other kind. */
package dev.heddle.runtime.mpi;
