/** Inlining: from functions to one body of kernel IR, with constants evaluated and records broken into scalars. */
package dev.heddle.processor.frontend.inline;
