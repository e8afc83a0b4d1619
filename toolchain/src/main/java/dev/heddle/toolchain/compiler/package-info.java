/** The compilers that turn emitted source into machine code. */
package dev.heddle.toolchain.compiler;
