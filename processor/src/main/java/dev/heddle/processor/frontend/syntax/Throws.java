package dev.heddle.processor.frontend.syntax;

import static dev.heddle.processor.frontend.syntax.Sources.child;

import com.sun.source.tree.BinaryTree;
import com.sun.source.tree.LiteralTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.ThrowTree;
import com.sun.source.util.TreePath;
import dev.heddle.processor.diagnostics.Message;
import dev.heddle.processor.frontend.function.Term;
import dev.heddle.processor.frontend.store.StoredCode;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Failure;
import java.util.Optional;
import javax.lang.model.element.VariableElement;

/** Translates {@code throw new X("constant")}. */
final class Throws {
    private final Scope scope;
    private final Sources sources;

    Throws(Scope scope) {
        this.scope = scope;
        sources = scope.sources;
    }

    Term translate(TreePath path, ThrowTree tree) {
        TreePath thrown = Sources.bare(child(path, tree.getExpression()));
        String type = sources.type(thrown).toString();
        Optional<Failure.Kind> kind = StoredCode.thrown(type.replaceFirst("^java\\.lang\\.", ""))
                .filter(known -> type.startsWith("java.lang."));
        if (kind.isEmpty()
                || !(thrown.getLeaf() instanceof NewClassTree creation)
                || creation.getArguments().size() > 1) {
            throw sources.refusal(path, Message.EXCEPTION);
        }
        String message = "";
        if (!creation.getArguments().isEmpty()) {
            TreePath argument = child(thrown, creation.getArguments().get(0));
            message = Optional.of(argument)
                    .filter(this::isString)
                    .flatMap(this::text)
                    .orElseThrow(() -> sources.refusal(path, Message.EXCEPTION));
        }
        return new Term.Throw(kind.get(), message, sources.site(path));
    }

    private boolean isString(TreePath path) {
        return sources.type(path).toString().equals("java.lang.String");
    }

    /** A constant expression, as it would be joined to a string. */
    private Optional<String> text(TreePath part) {
        TreePath path = Sources.bare(part);
        if (!isString(path)) {
            return sources.type(path).getKind().isPrimitive()
                    ? Known.toJavac(scope.expressions.translate(path)).map(Throws::text)
                    : Optional.empty();
        } else if (path.getLeaf() instanceof LiteralTree literal) {
            return Optional.of((String) literal.getValue());
        } else if (path.getLeaf() instanceof BinaryTree sum) {
            return text(child(path, sum.getLeftOperand()))
                    .flatMap(left -> text(child(path, sum.getRightOperand())).map(left::concat));
        }
        return sources.findElement(path).orElse(null) instanceof VariableElement variable
                ? Optional.ofNullable((String) variable.getConstantValue())
                : Optional.empty();
    }

    private static String text(Const value) {
        return switch (value.type()) {
            case BOOLEAN -> String.valueOf(value.asBoolean());
            case CHAR -> String.valueOf((char) value.bits());
            case FLOAT -> String.valueOf(value.asFloat());
            case DOUBLE -> String.valueOf(value.asDouble());
            default -> String.valueOf(value.bits());
        };
    }
}
