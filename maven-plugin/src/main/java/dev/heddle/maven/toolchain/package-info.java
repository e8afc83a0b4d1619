/** The compilers that turn emitted GPU source into machine code. */
package dev.heddle.maven.toolchain;
