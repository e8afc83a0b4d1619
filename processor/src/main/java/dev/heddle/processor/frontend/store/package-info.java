/** The stored form of a class's functions, which docs/stored-code.md specifies. */
package dev.heddle.processor.frontend.store;
