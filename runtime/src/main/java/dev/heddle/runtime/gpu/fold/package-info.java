/** Plans the launches of reductions, scans, histograms and scatters. */
package dev.heddle.runtime.gpu.fold;
