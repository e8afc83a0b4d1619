/** Finds the sequences of launches that a batch repeats, and replays them as graphs. */
package dev.heddle.runtime.gpu.graph;
