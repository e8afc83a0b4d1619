package dev.heddle.processor.frontend;

import com.sun.source.tree.BlockTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import com.sun.source.util.Trees;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import org.jspecify.annotations.Nullable;

/** Tells whether javac has failed to resolve a name in a file, which its API does not say directly. */
public final class UnresolvedNames extends TreePathScanner<@Nullable Void, Trees> {
    private boolean found;

    private UnresolvedNames() {}

    /** Looks at what is typed so far, and types nothing more. */
    public static boolean existIn(CompilationUnitTree unit, Trees trees) {
        UnresolvedNames scanner = new UnresolvedNames();
        scanner.scan(new TreePath(unit), trees);
        return scanner.found;
    }

    @Override
    public @Nullable Void scan(@Nullable Tree tree, Trees trees) {
        if (tree == null || tree instanceof BlockTree) {
            return null;
        }
        TypeMirror type = trees.getTypeMirror(new TreePath(getCurrentPath(), tree));
        found |= type != null && type.getKind() == TypeKind.ERROR;
        return super.scan(tree, trees);
    }
}
