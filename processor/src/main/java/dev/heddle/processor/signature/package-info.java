/** Annotated methods to checked signatures. Nothing here looks at a body. */
package dev.heddle.processor.signature;
