/** A GPU's memory, and copies to, from and within it. */
package dev.heddle.runtime.gpu.memory;
