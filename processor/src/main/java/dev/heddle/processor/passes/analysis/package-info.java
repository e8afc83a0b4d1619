/** Questions about a body that change nothing in it. */
package dev.heddle.processor.passes.analysis;
