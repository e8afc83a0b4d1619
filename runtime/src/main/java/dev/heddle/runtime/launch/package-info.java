/** The rules of a kernel call that are the same on every device: its index space, its outputs and their overlaps. */
package dev.heddle.runtime.launch;
