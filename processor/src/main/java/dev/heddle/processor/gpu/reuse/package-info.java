/** The GPU schedule {@code tiled}, for loops and folds whose operands serve many elements. */
package dev.heddle.processor.gpu.reuse;
