package dev.heddle.processor.ir;

import java.util.List;

/**
 * A function that the host launches on a row of blocks.
 *
 * @param threads in each block: a power of two
 * @param parameters every ambient that the statements use, shared memory aside
 */
public record ThreadEntry(String name, int threads, List<Ambient> parameters, List<Stmt> statements) {}
