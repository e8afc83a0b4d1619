/** Messages between the processes of a job, over MPICH or Open MPI, and the watch that keeps a job from hanging. */
package dev.heddle.runtime.mpi.link;
