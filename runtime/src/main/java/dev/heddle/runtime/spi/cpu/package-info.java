/** What generated CPU kernels implement and call. Not for use by hand. */
package dev.heddle.runtime.spi.cpu;
