/** Points, each of which is handled by the process that owns its cells. */
package dev.heddle.runtime.mpi.points;
