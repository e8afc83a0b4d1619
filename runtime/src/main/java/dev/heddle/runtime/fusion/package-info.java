/** Decides which calls can run together, tile by tile, from their regions, views and footprints. */
package dev.heddle.runtime.fusion;
