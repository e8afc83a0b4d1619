/** Advances the states of a stencil. */
package dev.heddle.runtime.cpu.steps;
