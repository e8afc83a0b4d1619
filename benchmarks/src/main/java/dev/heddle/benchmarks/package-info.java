/** Times Heddle and its peers under JMH, checks that their results are equal, and compares the rates with targets. */
package dev.heddle.benchmarks;
