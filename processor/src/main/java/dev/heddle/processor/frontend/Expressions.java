package dev.heddle.processor.frontend;

import static dev.heddle.processor.frontend.Sources.child;

import com.sun.source.tree.BinaryTree;
import com.sun.source.tree.ConditionalExpressionTree;
import com.sun.source.tree.LiteralTree;
import com.sun.source.tree.MemberSelectTree;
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
import dev.heddle.processor.ir.BinaryOp;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Exprs;
import dev.heddle.processor.ir.Failure;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.signature.ValueType;
import javax.lang.model.element.Element;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;

/** Lowers expressions. Effects are written as statements at once, in Java's order; what is returned is pure. */
final class Expressions {
    private final Frame frame;
    private final Lowering lowering;
    private final Sources sources;
    private final Emitter out;

    Expressions(Frame frame) {
        this.frame = frame;
        lowering = frame.lowering;
        sources = frame.sources;
        out = frame.out;
    }

    Value lower(TreePath path) {
        return lowering.attempt(() -> dispatch(path));
    }

    /** Lowers an expression statement. */
    void effect(TreePath path) {
        if (Sources.assigned(path.getLeaf()).isPresent()) {
            new Assignments(frame).lower(path, false);
        } else {
            lower(path);
        }
    }

    /**
     * Lowers an expression where a type is wanted. Unless a {@code ?:} or a switch is in parentheses, javac converts its
     * operands straight to that type, and skips the rounding to the expression's own type that the language specifies:
     * {@code double d = c ? anInt : aFloat} keeps every bit of the int. Kernels give what the class file gives.
     */
    Value converted(TreePath path, TypeMirror type) {
        boolean direct = isChoice(path)
                && type.getKind().isPrimitive()
                && sources.findType(path)
                        .filter(own -> own.getKind().isPrimitive())
                        .isPresent();
        Value value = direct ? lowering.attempt(() -> choice(path, type)) : lower(path);
        return lowering.attempt(() -> lowering.convert(value, type, path));
    }

    /** An operand of a binary operator. Only a promotion to {@code double} can tell the two ways to convert apart. */
    Value operand(TreePath path, TreePath other) {
        return sources.findType(other)
                .filter(type -> isChoice(path) && type.getKind() == TypeKind.DOUBLE)
                .map(type -> converted(path, type))
                .orElseGet(() -> lower(path));
    }

    private static boolean isChoice(TreePath path) {
        return path.getLeaf() instanceof ConditionalExpressionTree || path.getLeaf() instanceof SwitchExpressionTree;
    }

    private Value choice(TreePath path, TypeMirror type) {
        return path.getLeaf() instanceof ConditionalExpressionTree tree
                ? new Conditionals(frame).choice(path, tree, type)
                : new Switches(frame).expression(path, (SwitchExpressionTree) path.getLeaf(), type);
    }

    /** The initialiser of a variable, which gives its name to an array that it creates. */
    Value named(TreePath path, Element variable) {
        if (path.getLeaf() instanceof NewArrayTree && variable.asType().getKind() == TypeKind.ARRAY) {
            return lowering.attempt(
                    () -> new NewArrays(frame, variable.getSimpleName().toString()).create(path));
        }
        return converted(path, variable.asType());
    }

    /** A primitive of the given type, or a stand-in for one that was refused, so that lowering can go on. */
    Expr scalar(TreePath path, Type type) {
        Value value = lower(path);
        Value converted = lowering.attempt(() -> Operators.convert(value, new ValueType.Primitive(type)));
        return converted instanceof Value.Plain plain ? plain.leaves().get(0) : Var.value("", type);
    }

    private Value dispatch(TreePath path) {
        Tree tree = path.getLeaf();
        TypeMirror type = sources.type(path);
        if (Sources.assigned(tree).isPresent()) {
            return new Assignments(frame).lower(path, true);
        } else if (tree instanceof LiteralTree literal) {
            return Value.of(Operators.constant(literal.getValue()).orElseThrow(() -> Refusal.ofType(path, type)));
        } else if (tree instanceof UnaryTree unary) {
            return Value.of(unary(path, unary));
        }
        return switch (tree.getKind()) {
            case PARENTHESIZED -> lower(child(path, ((ParenthesizedTree) tree).getExpression()));
            case IDENTIFIER, MEMBER_SELECT -> name(path);
            case TYPE_CAST ->
                converted(child(path, ((TypeCastTree) tree).getExpression()), type)
                        .map(out::shallow);
            case ARRAY_ACCESS -> new Subscripts(frame).lower(path);
            case NEW_ARRAY -> new NewArrays(frame, "array").create(path);
            case METHOD_INVOCATION -> new Calls(frame).invoke(path, (MethodInvocationTree) tree);
            case NEW_CLASS -> new Calls(frame).create(path, (NewClassTree) tree);
            case CONDITIONAL_AND, CONDITIONAL_OR ->
                Value.of(new Conditionals(frame).shortCircuit(path, (BinaryTree) tree));
            case CONDITIONAL_EXPRESSION, SWITCH_EXPRESSION -> choice(path, type);
            default -> {
                if (tree instanceof BinaryTree binary) {
                    yield Value.of(binary(path, binary));
                }
                throw Refusal.ofSyntax(path);
            }
        };
    }

    private Value name(TreePath path) {
        Tree tree = path.getLeaf();
        TreePath owner = tree instanceof MemberSelectTree select ? child(path, select.getExpression()) : null;
        if (owner != null
                && sources.findType(owner)
                        .filter(type -> type.getKind() == TypeKind.ARRAY)
                        .isPresent()
                && isValue(owner)) {
            if (lower(owner) instanceof Value.View view) {
                return Value.of(view.length());
            }
            throw Refusal.silent();
        }
        if (!(sources.element(path) instanceof VariableElement variable)) {
            throw Refusal.silent();
        }
        if (variable.getSimpleName().contentEquals("this")) {
            return frame.self();
        } else if (!variable.getKind().isField()) {
            return Operators.constant(variable.getConstantValue())
                    .<Value>map(Value::of)
                    .orElseGet(() -> frame.read(variable));
        } else if (variable.getModifiers().contains(Modifier.STATIC)) {
            qualifier(path);
            lowering.cellType(variable.asType(), path);
            return lowering.constants.read(variable, lowering, path);
        }
        return Records.field(owner == null ? frame.self() : lower(owner), variable.getSimpleName());
    }

    /** Evaluates what stands before the dot of a static member, if it is an expression and not a class. */
    void qualifier(TreePath member) {
        if (member.getLeaf() instanceof MemberSelectTree select && isValue(child(member, select.getExpression()))) {
            lower(child(member, select.getExpression()));
        }
    }

    private boolean isValue(TreePath path) {
        return switch (path.getLeaf().getKind()) {
            case IDENTIFIER, MEMBER_SELECT -> sources.element(path) instanceof VariableElement;
            case PRIMITIVE_TYPE, ARRAY_TYPE -> false;
            default -> true;
        };
    }

    private Expr unary(TreePath path, UnaryTree tree) {
        Expr operand = Operators.promote(Operators.scalar(lower(child(path, tree.getExpression()))));
        return out.shallow(
                switch (tree.getKind()) {
                    case UNARY_PLUS -> operand;
                    case UNARY_MINUS -> Exprs.negate(operand);
                    default -> Exprs.not(operand);
                });
    }

    private Expr binary(TreePath path, BinaryTree tree) {
        TreePath second = child(path, tree.getRightOperand());
        TreePath first = child(path, tree.getLeftOperand());
        Value left = operand(first, second);
        Value right = operand(second, first);
        if (isReference(left) && isReference(right)) {
            throw Refusal.at(path, Message.IDENTITY_COMPARISON);
        }
        return apply(Operators.of(tree.getKind()), Operators.scalar(left), Operators.scalar(right), second);
    }

    Expr apply(BinaryOp op, Expr left, Expr right, TreePath place) {
        return Operators.binary(
                out, op, left, right, () -> sources.failure(Failure.Kind.DIVISION_BY_ZERO, op.symbol(), place));
    }

    private static boolean isReference(Value value) {
        return value instanceof Value.View
                || (value instanceof Value.Plain plain && plain.type() instanceof ValueType.Composite);
    }
}
