package dev.heddle.processor.ir;

/** A value that only a GPU thread has. It describes its parts through the methods of {@link Expr}. */
public non-sealed interface ThreadExpr extends Expr {}
