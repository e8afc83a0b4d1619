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
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Exprs;
import dev.heddle.processor.ir.Failure;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.signature.ValueType;
import java.util.List;
import java.util.stream.IntStream;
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

    Value converted(TreePath path, TypeMirror type) {
        Value value = lower(path);
        return lowering.attempt(() -> lowering.convert(value, type, path));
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
            case CONDITIONAL_AND, CONDITIONAL_OR -> Value.of(shortCircuit(path, (BinaryTree) tree));
            case CONDITIONAL_EXPRESSION -> conditional(path, (ConditionalExpressionTree) tree, type);
            case SWITCH_EXPRESSION -> new Switches(frame).expression(path, (SwitchExpressionTree) tree);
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
        Value left = lower(child(path, tree.getLeftOperand()));
        Value right = lower(second);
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

    private Expr shortCircuit(TreePath path, BinaryTree tree) {
        boolean and = tree.getKind() == Tree.Kind.CONDITIONAL_AND;
        Expr left = scalar(child(path, tree.getLeftOperand()), Type.BOOLEAN);
        Emitter.Sequence effects = out.nested();
        Expr right = out.valueIn(effects, () -> scalar(child(path, tree.getRightOperand()), Type.BOOLEAN));
        if (effects.isEmpty()) {
            return out.shallow(and ? Exprs.and(left, right) : Exprs.or(left, right));
        }
        Var result = out.mutable("", Const.of(!and));
        List<Stmt> undecided = out.writeIn(effects, () -> out.assign(result, right));
        out.add(new Stmt.If(and ? left : Exprs.not(left), undecided, List.of()));
        return result;
    }

    private Value conditional(TreePath path, ConditionalExpressionTree tree, TypeMirror type) {
        Expr condition = scalar(child(path, tree.getCondition()), Type.BOOLEAN);
        Emitter.Sequence ifTrue = out.nested();
        Emitter.Sequence ifFalse = out.nested();
        Value first = out.valueIn(ifTrue, () -> converted(child(path, tree.getTrueExpression()), type));
        Value second = out.valueIn(ifFalse, () -> converted(child(path, tree.getFalseExpression()), type));
        if (condition instanceof Const known) {
            out.splice((known.asBoolean() ? ifTrue : ifFalse).statements());
            return known.asBoolean() ? first : second;
        }
        if (ifTrue.isEmpty()
                && ifFalse.isEmpty()
                && first instanceof Value.Plain a
                && second instanceof Value.Plain b) {
            Expr choice = a.leaves().size() > 1 ? out.share(condition) : condition;
            return new Value.Plain(
                    a.type(),
                    IntStream.range(0, a.leaves().size())
                            .mapToObj(i -> out.shallow(Exprs.select(
                                    choice, a.leaves().get(i), b.leaves().get(i))))
                            .toList());
        }
        Slot result = new Slot(out, "", type);
        out.add(new Stmt.If(
                condition,
                out.writeIn(ifTrue, () -> result.store(first, path)),
                out.writeIn(ifFalse, () -> result.store(second, path))));
        return result.load();
    }
}
