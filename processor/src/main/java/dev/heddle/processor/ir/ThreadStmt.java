package dev.heddle.processor.ir;

/** A statement that only a GPU thread has. It describes its parts through the methods of {@link Stmt}. */
public non-sealed interface ThreadStmt extends Stmt {}
