/** Devices, the grids that live on them, and the regions that launchers run over. */
package dev.heddle.runtime;
