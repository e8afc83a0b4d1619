package dev.heddle.processor.ir.loop;

import dev.heddle.processor.ir.Stmt;
import java.util.List;

/**
 * A function that the host launches on a row of blocks, or on the CPU calls as one block of one thread.
 *
 * @param threads in each block: a power of two
 * @param residentBlocks how many should fit on one multiprocessor, as a hint for the use of registers; 0 leaves that open
 * @param parameters every ambient that the statements use, shared memory aside
 */
public record LoopEntry(
        String name, int threads, int residentBlocks, List<Ambient> parameters, List<Stmt> statements) {}
