/** What the CUDA, HIP and OpenCL drivers have in common. */
package dev.heddle.runtime.driver.support;
