package dev.heddle.processor.frontend.syntax;

import com.sun.source.tree.AnnotationTree;
import com.sun.source.tree.AssignmentTree;
import com.sun.source.tree.BinaryTree;
import com.sun.source.tree.ConditionalExpressionTree;
import com.sun.source.tree.LiteralTree;
import com.sun.source.tree.ParenthesizedTree;
import com.sun.source.tree.PrimitiveTypeTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.TypeCastTree;
import com.sun.source.tree.UnaryTree;
import com.sun.source.util.TreePath;
import com.sun.source.util.Trees;
import dev.heddle.processor.ir.Arithmetic;
import dev.heddle.processor.ir.BinaryOp;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.UnaryOp;
import dev.heddle.processor.signature.WrittenConstants;
import java.lang.annotation.Annotation;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import javax.lang.model.element.Element;
import javax.lang.model.element.VariableElement;
import org.jspecify.annotations.Nullable;

/** Evaluates the constant expressions in annotations, before any body is typed. */
public final class AnnotationConstants implements WrittenConstants {
    private final Trees trees;

    public AnnotationConstants(Trees trees) {
        this.trees = trees;
    }

    @Override
    public Optional<Const> of(Element element, Class<? extends Annotation> annotation, String member) {
        return element.getAnnotationMirrors().stream()
                .filter(mirror ->
                        mirror.getAnnotationType().asElement().toString().equals(annotation.getName()))
                .findFirst()
                .map(mirror -> trees.getPath(element, mirror))
                .flatMap(path -> argument(path, member))
                .flatMap(this::value);
    }

    private static Optional<TreePath> argument(TreePath path, String member) {
        if (path.getLeaf() instanceof AnnotationTree annotation) {
            for (Tree argument : annotation.getArguments()) {
                if (argument instanceof AssignmentTree named
                        && named.getVariable().toString().equals(member)) {
                    return Optional.of(new TreePath(new TreePath(path, named), named.getExpression()));
                }
            }
        }
        return Optional.empty();
    }

    private Optional<Const> value(TreePath path) {
        Tree tree = path.getLeaf();
        if (tree instanceof LiteralTree literal) {
            return unboxed(literal.getValue());
        } else if (tree instanceof ParenthesizedTree parenthesised) {
            return value(path, parenthesised.getExpression());
        } else if (tree instanceof TypeCastTree cast && cast.getType() instanceof PrimitiveTypeTree target) {
            return value(path, cast.getExpression())
                    .map(operand ->
                            cast(Type.valueOf(target.getPrimitiveTypeKind().name()), operand));
        } else if (tree instanceof UnaryTree unary) {
            return value(path, unary.getExpression()).map(operand -> unary(tree.getKind(), promoted(operand)));
        } else if (tree instanceof BinaryTree binary) {
            return value(path, binary.getLeftOperand())
                    .flatMap(left ->
                            value(path, binary.getRightOperand()).map(right -> binary(tree.getKind(), left, right)));
        } else if (tree instanceof ConditionalExpressionTree choice) {
            Type type = Type.valueOf(trees.getTypeMirror(path).getKind().name());
            return value(path, choice.getCondition())
                    .flatMap(holds ->
                            value(path, holds.asBoolean() ? choice.getTrueExpression() : choice.getFalseExpression()))
                    .map(chosen -> cast(type, chosen));
        }
        return trees.getElement(path) instanceof VariableElement field
                ? unboxed(field.getConstantValue())
                : Optional.empty();
    }

    private Optional<Const> value(TreePath parent, Tree child) {
        TreePath path = new TreePath(parent, child);
        return trees.getTypeMirror(path).getKind().isPrimitive() ? value(path) : Optional.empty();
    }

    private static Const unary(Tree.Kind kind, Const operand) {
        UnaryOp op = kind == Tree.Kind.UNARY_MINUS ? UnaryOp.NEGATE : UnaryOp.NOT;
        return kind == Tree.Kind.UNARY_PLUS ? operand : Arithmetic.apply(new Expr.Unary(op, operand), List.of(operand));
    }

    private static Const binary(Tree.Kind kind, Const left, Const right) {
        BinaryOp op =
                switch (kind) {
                    case PLUS -> BinaryOp.ADD;
                    case MINUS -> BinaryOp.SUBTRACT;
                    case CONDITIONAL_AND -> BinaryOp.AND;
                    case CONDITIONAL_OR -> BinaryOp.OR;
                    case LEFT_SHIFT -> BinaryOp.SHIFT_LEFT;
                    case RIGHT_SHIFT -> BinaryOp.SHIFT_RIGHT;
                    case UNSIGNED_RIGHT_SHIFT -> BinaryOp.SHIFT_RIGHT_UNSIGNED;
                    case EQUAL_TO -> BinaryOp.EQUAL;
                    case NOT_EQUAL_TO -> BinaryOp.NOT_EQUAL;
                    case LESS_THAN -> BinaryOp.LESS;
                    case LESS_THAN_EQUAL -> BinaryOp.LESS_OR_EQUAL;
                    case GREATER_THAN -> BinaryOp.GREATER;
                    case GREATER_THAN_EQUAL -> BinaryOp.GREATER_OR_EQUAL;
                    default -> BinaryOp.valueOf(kind.name());
                };
        if (op.isShift()) {
            return Arithmetic.binary(op, promoted(left), cast(Type.INT, right));
        }
        Type type = Collections.max(List.of(left.type().promoted(), right.type().promoted()));
        return Arithmetic.binary(op, cast(type, left), cast(type, right));
    }

    private static Const promoted(Const value) {
        return cast(value.type().promoted(), value);
    }

    private static Const cast(Type type, Const value) {
        return value.type() == type ? value : Arithmetic.cast(type, value);
    }

    private static Optional<Const> unboxed(@Nullable Object value) {
        if (value instanceof Boolean flag) {
            return Optional.of(Const.of(flag));
        } else if (value instanceof Character letter) {
            return Optional.of(Const.of((int) letter));
        } else if (value instanceof Long number) {
            return Optional.of(Const.of(number.longValue()));
        } else if (value instanceof Float number) {
            return Optional.of(Const.of(number.floatValue()));
        } else if (value instanceof Double number) {
            return Optional.of(Const.of(number.doubleValue()));
        }
        return value instanceof Number number ? Optional.of(Const.of(number.intValue())) : Optional.empty();
    }
}
