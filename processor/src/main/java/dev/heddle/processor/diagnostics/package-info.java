/** Everything that the processor says to a user, and the way it reaches javac. */
package dev.heddle.processor.diagnostics;
