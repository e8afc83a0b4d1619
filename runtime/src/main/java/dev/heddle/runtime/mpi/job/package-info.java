/** What each process brings to a call, and how all of them agree on its outcome. */
package dev.heddle.runtime.mpi.job;
