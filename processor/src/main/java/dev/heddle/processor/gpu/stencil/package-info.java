/** The GPU schedules that take one step of a stencil. */
package dev.heddle.processor.gpu.stencil;
