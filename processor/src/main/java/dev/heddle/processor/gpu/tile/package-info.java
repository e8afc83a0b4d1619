/** How a block's tile and a thread's patch lie over the elements. */
package dev.heddle.processor.gpu.tile;
