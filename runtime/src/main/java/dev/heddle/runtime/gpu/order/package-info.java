/** Which calls a GPU has finished, and which it must finish before another may touch a grid. */
package dev.heddle.runtime.gpu.order;
