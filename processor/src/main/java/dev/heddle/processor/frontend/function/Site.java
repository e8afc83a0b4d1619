package dev.heddle.processor.frontend.function;

import com.sun.source.util.TreePath;
import org.jspecify.annotations.Nullable;

/**
 * Where a term was written.
 *
 * @param tree gets the caret of an error. Stored code has none.
 */
public record Site(String file, int line, @Nullable TreePath tree) {}
