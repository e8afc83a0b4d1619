/** The JDK's numeric methods, each built from IR so that it gives the answer that its specification asks for. */
package dev.heddle.processor.frontend.library;
