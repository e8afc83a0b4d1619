/** The problems that are timed, each written with Heddle and in plain Java. */
package dev.heddle.benchmarks.workload;
