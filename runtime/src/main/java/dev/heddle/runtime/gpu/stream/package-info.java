/** Gives each thread a queue of its own, and keeps the order and the failures of calls that meet on a grid. */
package dev.heddle.runtime.gpu.stream;
