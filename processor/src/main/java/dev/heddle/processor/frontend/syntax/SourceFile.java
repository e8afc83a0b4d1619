package dev.heddle.processor.frontend.syntax;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.Tree;
import dev.heddle.processor.signature.Names;

/** A source file as the checks for stale kernels see it. */
public record SourceFile(CompilationUnitTree unit) {
    /** Its package and file name, such as {@code demo.Heat.java}, whatever directory it was compiled from. */
    public String name() {
        return name(path());
    }

    public static String name(String path) {
        return Names.portable(path.replace('/', '.'));
    }

    /** Where it belongs below a source root, such as {@code demo/Heat.java}. */
    String path() {
        ExpressionTree packageName = unit.getPackageName();
        return (packageName == null ? "" : dotted(packageName).replace('.', '/') + "/") + fileName(unit);
    }

    private static String dotted(Tree name) {
        return name instanceof MemberSelectTree select
                ? dotted(select.getExpression()) + "." + select.getIdentifier()
                : ((IdentifierTree) name).getName().toString();
    }

    static String fileName(CompilationUnitTree unit) {
        String path = unit.getSourceFile().getName();
        return path.substring(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);
    }
}
