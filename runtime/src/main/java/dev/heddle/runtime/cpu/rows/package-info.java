/** Runs a kernel's code on rows and boxes of elements. */
package dev.heddle.runtime.cpu.rows;
