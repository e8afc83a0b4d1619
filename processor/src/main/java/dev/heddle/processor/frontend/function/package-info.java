/** The function IR: one method, constructor or constant, before any call is inlined. It is what a library jar holds. */
package dev.heddle.processor.frontend.function;
