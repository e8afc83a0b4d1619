/** The GPU schedules of a sweep. */
package dev.heddle.processor.gpu.sweep;
