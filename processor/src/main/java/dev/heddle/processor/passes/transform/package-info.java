/** The passes that rewrite a body. */
package dev.heddle.processor.passes.transform;
