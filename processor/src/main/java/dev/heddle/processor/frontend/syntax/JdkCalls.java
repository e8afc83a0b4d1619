package dev.heddle.processor.frontend.syntax;

import static dev.heddle.processor.frontend.syntax.Sources.child;

import com.sun.source.tree.ExpressionTree;
import com.sun.source.util.TreePath;
import dev.heddle.processor.diagnostics.Message;
import dev.heddle.processor.frontend.function.Reference;
import dev.heddle.processor.frontend.function.Refusal;
import dev.heddle.processor.frontend.function.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.type.TypeMirror;

/** Decides which of the JDK's methods may be called. What they do is known to the inliner. */
final class JdkCalls {
    private static final Pattern NUMERIC =
            Pattern.compile("java\\.lang\\.(Math|StrictMath|Integer|Long|Float|Double|Short|Byte)");

    private static final Set<String> SPECIAL = Set.of(
            "java.util.Arrays.sort",
            "java.util.Arrays.fill",
            "java.lang.System.arraycopy",
            "java.util.Objects.requireNonNull");

    private final Scope scope;
    private final Sources sources;

    JdkCalls(Scope scope) {
        this.scope = scope;
        sources = scope.sources;
    }

    /** Whether the method takes arrays or records. */
    static boolean isSpecial(Reference method) {
        return SPECIAL.contains(method.owner() + "." + method.name());
    }

    void requireNumeric(TreePath path, ExecutableElement method) {
        Reference callee = sources.reference(method);
        if (!NUMERIC.matcher(callee.owner()).matches() || !callee.key().matches(".*\\([ZBSCIJFD]+\\)[ZBSCIJFD]")) {
            throw refusal(path, method);
        }
    }

    Refusal refusal(TreePath path, ExecutableElement method) {
        Reference callee = sources.reference(method);
        if (callee.name().equals("random") || callee.owner().contains("Random")) {
            return sources.refusal(path, Message.RANDOM, callee.describe());
        } else if (callee.name().equals("valueOf")
                && NUMERIC.matcher(callee.owner()).matches()) {
            return scope.types.refusal(method.getReturnType(), path);
        }
        return sources.refusal(path, Message.LIBRARY_METHOD, callee.describe());
    }

    Term special(TreePath path, ExecutableElement method, List<? extends ExpressionTree> trees) {
        Reference callee = sources.reference(method);
        List<TreePath> arguments = trees.stream().map(tree -> child(path, tree)).toList();
        TypeMirror first = sources.type(arguments.get(0));
        if (callee.name().equals("requireNonNull")) {
            // As with any test for null, what would follow from one is not read.
            return scope.expressions.translate(arguments.get(0));
        }
        boolean copies = callee.name().equals("arraycopy");
        if (JavaTypes.rank(first) > 1) {
            throw sources.refusal(path, Message.ARRAY_SHAPE);
        } else if (JavaTypes.rank(first) == 0
                || (callee.name().equals("sort")
                        && !JavaTypes.cell(first).getKind().isPrimitive())
                || (copies && !sources.typeUtilities.isSameType(first, sources.type(arguments.get(2))))) {
            throw refusal(path, method);
        }
        List<Term> terms = new ArrayList<>();
        for (int i = 0; i < arguments.size(); i++) {
            TypeMirror type = method.getParameters().get(i).asType();
            if (!type.getKind().isPrimitive()) {
                type = i == 0 || copies ? first : JavaTypes.cell(first);
                if (!sources.typeUtilities.isAssignable(sources.type(arguments.get(i)), type)) {
                    throw refusal(path, method);
                }
            }
            terms.add(scope.expressions.converted(arguments.get(i), type));
        }
        return new Term.Call(callee, terms, sources.site(path));
    }
}
