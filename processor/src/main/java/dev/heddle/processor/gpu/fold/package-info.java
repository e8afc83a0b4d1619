/** The GPU schedules of reductions, scans, histograms and scatters. */
package dev.heddle.processor.gpu.fold;
