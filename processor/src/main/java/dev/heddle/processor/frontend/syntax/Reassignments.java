package dev.heddle.processor.frontend.syntax;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.ExpressionStatementTree;
import com.sun.source.tree.SwitchExpressionTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import java.util.HashSet;
import java.util.Set;
import javax.lang.model.element.Element;
import org.jspecify.annotations.Nullable;

/** What has to be known of a declaration's assignments before it is translated. */
final class Reassignments {
    private final Set<Element> assigned = new HashSet<>();
    private final Set<Element> assignedMidExpression = new HashSet<>();

    Reassignments(Sources sources, TreePath declaration) {
        new TreePathScanner<@Nullable Void, Boolean>() {
            @Override
            public @Nullable Void scan(@Nullable Tree tree, Boolean inSwitchExpression) {
                if (tree == null || tree instanceof ClassTree) {
                    return null;
                }

                TreePath parent = getCurrentPath();
                Sources.assigned(tree)
                        .flatMap(target ->
                                sources.findElement(Sources.bare(Sources.child(Sources.child(parent, tree), target))))
                        .ifPresent(variable -> {
                            assigned.add(variable);
                            if (inSwitchExpression || !(parent.getLeaf() instanceof ExpressionStatementTree)) {
                                assignedMidExpression.add(variable);
                            }
                        });
                return super.scan(tree, inSwitchExpression || tree instanceof SwitchExpressionTree);
            }
        }.scan(declaration, false);
    }

    boolean isAssigned(Element variable) {
        return assigned.contains(variable);
    }

    /** Whether the variable may change between a read and the use of what was read, as in {@code k + k++}. */
    boolean isAssignedMidExpression(Element variable) {
        return assignedMidExpression.contains(variable);
    }

    Set<Element> assigned() {
        return assigned;
    }
}
