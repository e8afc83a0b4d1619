/** What all planners share: loaded kernels, tilings, estimates, and the launch itself. */
package dev.heddle.runtime.gpu.launch;
