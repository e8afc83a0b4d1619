/**
 * javac's typed trees to kernel IR. One walk over a body inlines every call, breaks records into scalars and writes
 * effects out in Java's order; constants are evaluated on the way.
 */
package dev.heddle.processor.frontend;
