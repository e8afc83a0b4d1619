/**
 * The {@code cpu} and {@code reference} devices. Generated code computes one row of elements or one level of a fold;
 * threads, boundaries, time tiles and the tree's upper levels are here.
 */
package dev.heddle.runtime.cpu;
