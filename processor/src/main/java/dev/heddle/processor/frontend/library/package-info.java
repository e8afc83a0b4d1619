/** The JDK's numeric methods, each built from IR or written in Java to give the answer that its specification asks for. */
package dev.heddle.processor.frontend.library;
