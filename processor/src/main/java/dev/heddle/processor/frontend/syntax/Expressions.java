package dev.heddle.processor.frontend.syntax;

import static dev.heddle.processor.frontend.syntax.Sources.child;

import com.sun.source.tree.ArrayAccessTree;
import com.sun.source.tree.BinaryTree;
import com.sun.source.tree.ConditionalExpressionTree;
import com.sun.source.tree.LiteralTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.NewArrayTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.ParenthesizedTree;
import com.sun.source.tree.SwitchExpressionTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.TypeCastTree;
import com.sun.source.tree.UnaryTree;
import com.sun.source.util.TreePath;
import dev.heddle.processor.diagnostics.Message;
import dev.heddle.processor.frontend.function.Refusal;
import dev.heddle.processor.frontend.function.Term;
import dev.heddle.processor.ir.BinaryOp;
import dev.heddle.processor.ir.UnaryOp;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import javax.lang.model.element.Element;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;

/** Translates expressions. */
final class Expressions {
    private static final Map<String, BinaryOp> BINARY = Map.ofEntries(
            Map.entry("PLUS", BinaryOp.ADD),
            Map.entry("MINUS", BinaryOp.SUBTRACT),
            Map.entry("MULTIPLY", BinaryOp.MULTIPLY),
            Map.entry("DIVIDE", BinaryOp.DIVIDE),
            Map.entry("REMAINDER", BinaryOp.REMAINDER),
            Map.entry("AND", BinaryOp.AND),
            Map.entry("OR", BinaryOp.OR),
            Map.entry("XOR", BinaryOp.XOR),
            Map.entry("LEFT_SHIFT", BinaryOp.SHIFT_LEFT),
            Map.entry("RIGHT_SHIFT", BinaryOp.SHIFT_RIGHT),
            Map.entry("UNSIGNED_RIGHT_SHIFT", BinaryOp.SHIFT_RIGHT_UNSIGNED),
            Map.entry("EQUAL_TO", BinaryOp.EQUAL),
            Map.entry("NOT_EQUAL_TO", BinaryOp.NOT_EQUAL),
            Map.entry("LESS_THAN", BinaryOp.LESS),
            Map.entry("LESS_THAN_EQUAL", BinaryOp.LESS_OR_EQUAL),
            Map.entry("GREATER_THAN", BinaryOp.GREATER),
            Map.entry("GREATER_THAN_EQUAL", BinaryOp.GREATER_OR_EQUAL));

    private final Scope scope;
    private final Sources sources;

    Expressions(Scope scope) {
        this.scope = scope;
        sources = scope.sources;
    }

    /** The operator of a binary expression or of a compound assignment. */
    static BinaryOp operator(Tree.Kind kind) {
        return Objects.requireNonNull(BINARY.get(kind.name().replace("_ASSIGNMENT", "")));
    }

    Term translate(TreePath path) {
        return scope.attempt(() -> dispatch(path));
    }

    /** An expression whose value is not used. */
    Term effect(TreePath path) {
        return Sources.assigned(path.getLeaf()).isPresent()
                ? scope.attempt(() -> new Assignments(scope).translate(path, false))
                : translate(path);
    }

    /**
     * An expression where a type is wanted. Unless a {@code ?:} or a switch is in parentheses, javac converts its
     * operands straight to that type, and skips the rounding to the expression's own type that the language specifies:
     * {@code double d = c ? anInt : aFloat} keeps every bit of the int. Kernels give what the class file gives.
     */
    Term converted(TreePath path, TypeMirror type) {
        return scope.attempt(() -> {
            TypeMirror own = sources.type(path);
            boolean direct = isChoice(path)
                    && type.getKind().isPrimitive()
                    && own.getKind().isPrimitive();
            return direct ? choice(path, type) : scope.types.convert(translate(path), own, type, path);
        });
    }

    /** An operand of a binary operator. Only a promotion to {@code double} can tell the two ways to convert apart. */
    Term operand(TreePath path, TreePath other) {
        return sources.findType(other)
                .filter(type -> isChoice(path) && type.getKind() == TypeKind.DOUBLE)
                .map(type -> converted(path, type))
                .orElseGet(() -> translate(path));
    }

    /** The initialiser of a variable, which gives its name to an array that it creates. */
    Term named(TreePath path, Element variable) {
        if (path.getLeaf() instanceof NewArrayTree && variable.asType().getKind() == TypeKind.ARRAY) {
            return scope.attempt(
                    () -> new NewArrays(scope, variable.getSimpleName().toString()).create(path));
        }
        return converted(path, variable.asType());
    }

    /** A value that other terms are built around. If it was refused, so are they, and no more is said. */
    static Term valid(Term term) {
        if (term.isRefused()) {
            throw Refusal.silent();
        }
        return term;
    }

    private Term dispatch(TreePath path) {
        Tree tree = path.getLeaf();
        TypeMirror type = sources.type(path);
        if (Sources.assigned(tree).isPresent()) {
            return new Assignments(scope).translate(path, true);
        } else if (tree instanceof LiteralTree literal) {
            return new Term.Literal(
                    Known.constant(literal.getValue()).orElseThrow(() -> scope.types.refusal(type, path)));
        } else if (tree instanceof UnaryTree unary) {
            return unary(path, unary);
        } else if (tree instanceof BinaryTree binary) {
            return binary(path, binary);
        }
        return switch (tree.getKind()) {
            case PARENTHESIZED -> translate(child(path, ((ParenthesizedTree) tree).getExpression()));
            case IDENTIFIER, MEMBER_SELECT -> new Variables(scope).read(path);
            case TYPE_CAST -> converted(child(path, ((TypeCastTree) tree).getExpression()), type);
            case ARRAY_ACCESS -> element(path, (ArrayAccessTree) tree);
            case NEW_ARRAY -> new NewArrays(scope, "array").create(path);
            case METHOD_INVOCATION -> new Calls(scope).invoke(path, (MethodInvocationTree) tree);
            case NEW_CLASS -> new Calls(scope).create(path, (NewClassTree) tree);
            case LAMBDA_EXPRESSION, MEMBER_REFERENCE -> new Lambdas(scope).translate(path);
            case CONDITIONAL_EXPRESSION, SWITCH_EXPRESSION -> choice(path, type);
            default -> throw Statements.refusal(sources, path);
        };
    }

    private Term element(TreePath path, ArrayAccessTree tree) {
        Term array = translate(child(path, tree.getExpression()));
        Term index = translate(child(path, tree.getIndex()));
        return new Term.Element(valid(array), index, sources.accessSite(path));
    }

    private Term unary(TreePath path, UnaryTree tree) {
        Term operand = valid(translate(child(path, tree.getExpression())));
        return switch (tree.getKind()) {
            case UNARY_PLUS -> new Term.Cast(JavaTypes.primitive(sources.type(path)), operand);
            case UNARY_MINUS -> new Term.Unary(UnaryOp.NEGATE, operand);
            default -> new Term.Unary(UnaryOp.NOT, operand);
        };
    }

    private Term binary(TreePath path, BinaryTree tree) {
        TreePath first = child(path, tree.getLeftOperand());
        TreePath second = child(path, tree.getRightOperand());
        if (tree.getKind() == Tree.Kind.CONDITIONAL_AND || tree.getKind() == Tree.Kind.CONDITIONAL_OR) {
            boolean and = tree.getKind() == Tree.Kind.CONDITIONAL_AND;
            Term left = translate(first);
            return Known.byNullTests(left).equals(Optional.of(!and))
                    ? left
                    : new Term.Logical(and, left, translate(second));
        }
        BinaryOp op = operator(tree.getKind());
        if (op.isComparison() && (isNull(first) || isNull(second))) {
            return Known.nullTest(valid(translate(isNull(first) ? second : first)), op == BinaryOp.NOT_EQUAL);
        }
        Term left = operand(first, second);
        Term right = operand(second, first);
        Term binary = new Term.Binary(op, valid(left), valid(right), sources.site(second));
        TypeMirror compared = sources.type(first);
        if (!compared.getKind().isPrimitive() && JavaTypes.enumeration(compared).isEmpty()) {
            throw sources.refusal(path, Message.IDENTITY_COMPARISON);
        }
        return binary;
    }

    private static boolean isNull(TreePath path) {
        return Sources.bare(path).getLeaf().getKind() == Tree.Kind.NULL_LITERAL;
    }

    private static boolean isChoice(TreePath path) {
        return path.getLeaf() instanceof ConditionalExpressionTree || path.getLeaf() instanceof SwitchExpressionTree;
    }

    /** Both operands are converted to {@code wanted}, except where javac folds the choice away. */
    private Term choice(TreePath path, TypeMirror wanted) {
        if (!(path.getLeaf() instanceof ConditionalExpressionTree tree)) {
            return new Switches(scope).expression(path, (SwitchExpressionTree) path.getLeaf(), wanted);
        }
        Term condition = translate(child(path, tree.getCondition()));
        TreePath first = child(path, tree.getTrueExpression());
        TreePath second = child(path, tree.getFalseExpression());
        Optional<Boolean> decided = Known.byNullTests(condition);
        if (decided.isPresent()) {
            return Term.sequence(condition, valid(converted(decided.get() ? first : second, wanted)));
        }
        TypeMirror type = Known.toJavac(condition).isPresent() ? sources.type(path) : wanted;
        Term ifTrue = converted(first, type);
        Term ifFalse = converted(second, type);
        return scope.types.convert(
                new Term.Choice(condition, valid(ifTrue), valid(ifFalse), sources.site(path)), type, wanted, path);
    }
}
