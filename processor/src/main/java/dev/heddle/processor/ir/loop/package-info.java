/** The loop IR: what schedules add to the kernel IR, for GPUs and CPUs alike. */
package dev.heddle.processor.ir.loop;
