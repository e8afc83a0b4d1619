/** The GPU schedules that serve only {@code Steps}. */
package dev.heddle.processor.gpu.steps;
