/** What generated launchers call, and the part of devices and grids that they need. Not for use by hand. */
package dev.heddle.runtime.spi;
