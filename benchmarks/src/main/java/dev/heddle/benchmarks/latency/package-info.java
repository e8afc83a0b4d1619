/** Measurements of delay. Each is a program that needs a new JVM, and prints one number. */
/** The problems that are timed, each written with Heddle and in plain Java. */
package dev.heddle.benchmarks.latency;
