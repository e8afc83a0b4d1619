package dev.heddle.processor.frontend;

import static dev.heddle.processor.frontend.Sources.child;

import com.sun.source.tree.BinaryTree;
import com.sun.source.tree.ConditionalExpressionTree;
import com.sun.source.tree.LiteralTree;
import com.sun.source.tree.ParenthesizedTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.TypeCastTree;
import com.sun.source.tree.UnaryTree;
import com.sun.source.util.TreePath;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Exprs;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.Var;
import java.util.List;
import java.util.stream.IntStream;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.TypeMirror;

/** Lowers {@code &&}, {@code ||} and {@code ?:}. An operand without effects needs no branch. */
final class Conditionals {
    private final Frame frame;
    private final Expressions expressions;
    private final Emitter out;

    Conditionals(Frame frame) {
        this.frame = frame;
        expressions = frame.expressions;
        out = frame.out;
    }

    Expr shortCircuit(TreePath path, BinaryTree tree) {
        boolean and = tree.getKind() == Tree.Kind.CONDITIONAL_AND;
        Expr left = expressions.scalar(child(path, tree.getLeftOperand()), Type.BOOLEAN);
        Emitter.Sequence effects = out.nested();
        Expr right = out.valueIn(effects, () -> expressions.scalar(child(path, tree.getRightOperand()), Type.BOOLEAN));
        if (effects.isEmpty()) {
            return out.shallow(and ? Exprs.and(left, right) : Exprs.or(left, right));
        }
        Var result = out.mutable("", Const.of(!and));
        List<Stmt> undecided = out.writeIn(effects, () -> out.assign(result, right));
        out.add(new Stmt.If(and ? left : Exprs.not(left), undecided, List.of()));
        return result;
    }

    /** Both operands are converted to {@code wanted}, except where javac folds the choice away. */
    Value choice(TreePath path, ConditionalExpressionTree tree, TypeMirror wanted) {
        TreePath test = child(path, tree.getCondition());
        Expr condition = expressions.scalar(test, Type.BOOLEAN);
        TypeMirror type = condition instanceof Const && isConstant(test) ? frame.sources.type(path) : wanted;
        Emitter.Sequence ifTrue = out.nested();
        Emitter.Sequence ifFalse = out.nested();
        Value first = out.valueIn(ifTrue, () -> expressions.converted(child(path, tree.getTrueExpression()), type));
        Value second = out.valueIn(ifFalse, () -> expressions.converted(child(path, tree.getFalseExpression()), type));
        if (condition instanceof Const known) {
            out.splice((known.asBoolean() ? ifTrue : ifFalse).statements());
            return known.asBoolean() ? first : second;
        }
        if (ifTrue.isEmpty()
                && ifFalse.isEmpty()
                && first instanceof Value.Plain a
                && second instanceof Value.Plain b) {
            Expr shared = a.leaves().size() > 1 ? out.share(condition) : condition;
            return new Value.Plain(
                    a.type(),
                    IntStream.range(0, a.leaves().size())
                            .mapToObj(i -> out.shallow(Exprs.select(
                                    shared, a.leaves().get(i), b.leaves().get(i))))
                            .toList());
        }
        Slot result = new Slot(out, "", type);
        out.add(new Stmt.If(
                condition,
                out.writeIn(ifTrue, () -> result.store(first, path)),
                out.writeIn(ifFalse, () -> result.store(second, path))));
        return result.load();
    }

    /** Whether javac also knows the value of an expression that was folded here. */
    private boolean isConstant(TreePath path) {
        Tree tree = path.getLeaf();
        List<Tree> operands;
        if (tree instanceof ParenthesizedTree inner) {
            operands = List.of(inner.getExpression());
        } else if (tree instanceof TypeCastTree cast) {
            operands = List.of(cast.getExpression());
        } else if (tree instanceof UnaryTree unary) {
            operands = List.of(unary.getExpression());
        } else if (tree instanceof BinaryTree binary) {
            boolean lazy = tree.getKind() == Tree.Kind.CONDITIONAL_AND || tree.getKind() == Tree.Kind.CONDITIONAL_OR;
            operands = lazy
                    ? List.of(binary.getLeftOperand())
                    : List.of(binary.getLeftOperand(), binary.getRightOperand());
        } else if (tree instanceof ConditionalExpressionTree choice) {
            operands = List.of(choice.getCondition(), choice.getTrueExpression(), choice.getFalseExpression());
        } else {
            return tree instanceof LiteralTree
                    || (frame.sources.findElement(path).orElse(null) instanceof VariableElement variable
                            && variable.getConstantValue() != null);
        }
        return operands.stream().allMatch(operand -> isConstant(child(path, operand)));
    }
}
