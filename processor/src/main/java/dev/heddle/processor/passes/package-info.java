/**
 * The optimiser, and the analyses that describe a kernel to the runtime. {@link dev.heddle.processor.passes.Passes}
 * lists the passes in order. Each keeps every result's bits and which failure an element meets first; only under
 * {@code @FastMath} may results change.
 */
package dev.heddle.processor.passes;
