/** What values integers can have. */
package dev.heddle.processor.passes.range;
