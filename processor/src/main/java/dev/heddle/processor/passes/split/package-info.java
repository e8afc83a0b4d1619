/** How a kernel runs on a part of its first index. */
package dev.heddle.processor.passes.split;
