package dev.heddle.processor.frontend;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreeScanner;
import dev.heddle.processor.diagnostics.Message;
import dev.heddle.processor.diagnostics.Reporter;
import dev.heddle.processor.frontend.function.Limits;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Refuses a kernel whose syntax tree is nearly as deep as javac's own stack allows. This has to be said in the first
 * round, before javac overflows without naming a place.
 */
public final class SyntaxDepth {
    private SyntaxDepth() {}

    /** Reports each method of a class that is both a kernel and too deep, and says whether there was one. */
    public static boolean refuse(TreePath owner, Predicate<TreePath> isKernel, Reporter reporter) {
        List<TreePath> refused = ((ClassTree) owner.getLeaf())
                .getMembers().stream()
                        .filter(SyntaxDepth::isTooDeep)
                        .map(member -> new TreePath(owner, member))
                        .filter(isKernel)
                        .toList();
        refused.forEach(method -> reporter.error(method, Message.TOO_DEEP.with(Limits.SYNTAX_DEPTH)));
        return !refused.isEmpty();
    }

    private static boolean isTooDeep(Tree member) {
        return new TreeScanner<Boolean, Integer>() {
            @Override
            public Boolean scan(@Nullable Tree tree, Integer depth) {
                return depth > Limits.SYNTAX_DEPTH || Boolean.TRUE.equals(super.scan(tree, depth + 1));
            }

            @Override
            public Boolean reduce(@Nullable Boolean first, @Nullable Boolean second) {
                return Boolean.TRUE.equals(first) || Boolean.TRUE.equals(second);
            }
        }.scan(member, 0);
    }
}
