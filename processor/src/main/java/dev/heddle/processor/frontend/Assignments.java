package dev.heddle.processor.frontend;

import static dev.heddle.processor.frontend.Sources.child;

import com.sun.source.tree.ArrayAccessTree;
import com.sun.source.tree.AssignmentTree;
import com.sun.source.tree.CompoundAssignmentTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.TreePath;
import dev.heddle.processor.diagnostics.Message;
import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.BinaryOp;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import javax.lang.model.element.Element;
import javax.lang.model.type.TypeMirror;

/** Lowers assignments, compound assignments, increments and decrements. */
final class Assignments {
    /** The left-hand side, with its array and subscripts already evaluated. */
    private record Target(Supplier<Value> read, Consumer<Value> write) {}

    private static final Target REFUSED = new Target(() -> Value.Missing.VALUE, value -> {});

    private final Frame frame;
    private final Emitter out;

    Assignments(Frame frame) {
        this.frame = frame;
        out = frame.out;
    }

    /** {@code used} says whether the expression's own value is needed. */
    Value lower(TreePath path, boolean used) {
        Tree tree = path.getLeaf();
        TreePath left = Sources.bare(child(path, Sources.assigned(tree).orElseThrow()));
        TypeMirror type = frame.sources.type(left);
        Target target = targetOrRefused(left);
        UnaryOperator<Expr> keep = used ? out::share : UnaryOperator.identity();
        if (tree instanceof AssignmentTree assignment) {
            Value value = frame.expressions
                    .converted(child(path, assignment.getExpression()), type)
                    .map(keep);
            target.write().accept(value);
            return value;
        }
        Value before = target.read().get().map(keep);
        Tree.Kind kind = tree.getKind();
        BinaryOp op = kind == Tree.Kind.PREFIX_INCREMENT || kind == Tree.Kind.POSTFIX_INCREMENT
                ? BinaryOp.ADD
                : BinaryOp.SUBTRACT;
        Value operand = Value.of(Const.of(1));
        TreePath place = path;
        if (tree instanceof CompoundAssignmentTree compound) {
            op = Operators.of(kind);
            place = child(path, compound.getExpression());
            operand = frame.expressions.operand(place, left);
        }
        Expr result = frame.expressions.apply(op, Operators.scalar(before), Operators.scalar(operand), place);
        Value after = frame.lowering.convert(Value.of(result), type, left).map(keep);
        target.write().accept(after);
        return kind == Tree.Kind.POSTFIX_INCREMENT || kind == Tree.Kind.POSTFIX_DECREMENT ? before : after;
    }

    private Target targetOrRefused(TreePath path) {
        try {
            return path.getLeaf() instanceof ArrayAccessTree ? cell(path) : variable(path);
        } catch (Refusal refusal) {
            frame.lowering.note(refusal);
            return REFUSED;
        }
    }

    private Target variable(TreePath path) {
        Element variable = frame.sources.element(path);
        if (variable.getKind().isField() && !frame.hasSlot(variable)) {
            // Reading it gives the reason: a mutable static, or a field of some other object.
            frame.expressions.lower(path);
            throw Refusal.silent();
        }
        Slot slot = frame.slot(variable);
        return new Target(() -> frame.read(variable), value -> slot.store(value, path));
    }

    private Target cell(TreePath path) {
        Subscripts subscripts = new Subscripts(frame);
        Value.View cell = subscripts.locate(path).map(out::share);
        if (!(cell.first() instanceof Array.Local)) {
            throw Refusal.at(path, Message.ARRAY_WRITE, cell.first().name());
        } else if (cell.rank() > 0) {
            throw Refusal.at(path, Message.ARRAY_SHAPE);
        }
        return new Target(() -> subscripts.read(cell, path), value -> subscripts.write(cell, value, path));
    }
}
