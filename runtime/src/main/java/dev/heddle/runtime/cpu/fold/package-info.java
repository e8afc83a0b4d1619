/** Reductions, scans, histograms and scatters. */
package dev.heddle.runtime.cpu.fold;
