/** A problem that is stated once, on operands that are grids for Heddle and arrays for the plain Java loops. */
package dev.heddle.benchmarks.problem;
