/** Classes as trees of typed values and steps, and their class files. It knows nothing of kernels. */
package dev.heddle.processor.jvm.bytecode;
