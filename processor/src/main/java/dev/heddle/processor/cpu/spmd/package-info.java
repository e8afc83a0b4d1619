/**
 * Vectorises any body: each lane runs it for an element of its own, and a mask says which lanes are at the statement in
 * hand. This is the model of ISPC, "single program, multiple data".
 */
package dev.heddle.processor.cpu.spmd;
