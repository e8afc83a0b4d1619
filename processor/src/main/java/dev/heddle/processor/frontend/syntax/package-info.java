/** Translates javac's typed trees to functions, one member at a time, and refuses what is outside the language. */
package dev.heddle.processor.frontend.syntax;
