/**
 * NVIDIA GPUs, through JavaCPP's binding of the CUDA driver API. Only entry points that every CUDA 12 driver has are
 * called: the binding resolves them lazily, and a missing one would end the JVM.
 */
package dev.heddle.runtime.cuda;
