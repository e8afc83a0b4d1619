/** Compiles C to libraries for the CPU, in a build and at first use alike. */
package dev.heddle.runtime.driver.clang;
