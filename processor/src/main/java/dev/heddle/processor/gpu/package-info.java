/**
 * Turns a kernel into loop IR, one file per schedule and the same for every target.
 *
 * <p>Launches are rows of blocks, and a block works on a {@link dev.heddle.processor.gpu.tile.Tile} whose shape the host
 * picks. Shapes, strides and regions are arguments, which {@link dev.heddle.runtime.format.Argument} defines.
 */
package dev.heddle.processor.gpu;
