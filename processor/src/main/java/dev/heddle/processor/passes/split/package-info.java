/** How a kernel runs on a box of its index space. */
package dev.heddle.processor.passes.split;
