/** The processor, its threads, and how a device is set to use them. */
package dev.heddle.runtime.cpu.machine;
