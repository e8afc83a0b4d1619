/**
 * The kernel IR: sealed, immutable, typed nodes with Java's semantics.
 *
 * <p>An {@link dev.heddle.processor.ir.Expr} is pure and cannot fail, so it may be moved, shared or dropped. Whatever
 * can fail, loop or touch memory is a {@link dev.heddle.processor.ir.Stmt}, which also fixes the order of evaluation.
 */
package dev.heddle.processor.ir;
