/** The annotation processor's entry point, and the pipeline that takes a kernel through the stages. */
package dev.heddle.processor;
