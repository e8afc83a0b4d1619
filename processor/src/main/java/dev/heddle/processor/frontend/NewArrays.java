package dev.heddle.processor.frontend;

import static dev.heddle.processor.frontend.Sources.child;

import com.sun.source.tree.NewArrayTree;
import com.sun.source.util.TreePath;
import dev.heddle.processor.diagnostics.Message;
import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Exprs;
import dev.heddle.processor.ir.Label;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.signature.ValueType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;

/** Lowers the creation of a local array. An array of records becomes one array per primitive. */
final class NewArrays {
    private final Frame frame;
    private final String name;

    NewArrays(Frame frame, String name) {
        this.frame = frame;
        this.name = name;
    }

    Value.View create(TreePath path) {
        NewArrayTree tree = (NewArrayTree) path.getLeaf();
        TypeMirror type = frame.sources.type(path);
        ValueType cell = frame.lowering.cellType(type, path);
        int rank = Calls.rank(type);
        if (tree.getInitializers() != null) {
            List<Integer> shape = new ArrayList<>();
            List<Value> cells = new ArrayList<>();
            collect(path, type, 0, shape, cells);
            shape.addAll(Collections.nCopies(rank - shape.size(), 0));
            return filled(cell, shape, cells, path);
        } else if (tree.getDimensions().size() < rank) {
            throw Refusal.at(path, Message.ARRAY_SHAPE);
        } else if (cell instanceof ValueType.Composite) {
            throw Refusal.at(path, Message.RECORD_ARRAY);
        }
        return declare(
                cell,
                tree.getDimensions().stream()
                        .map(size -> extent(child(path, size)))
                        .toList(),
                path);
    }

    /** {@code clone()}. With more axes the copy would share its rows. */
    Value.View copy(TreePath original, TreePath call) {
        if (!(frame.expressions.lower(original).map(frame.out::share) instanceof Value.View view)) {
            throw Refusal.silent();
        } else if (view.rank() > 1) {
            throw Refusal.at(call, Message.ARRAY_SHAPE);
        }
        if (!(view.length() instanceof Const length)) {
            throw Refusal.at(call, Message.ARRAY_SIZE);
        }
        Value.View copy = declare(view.cell(), List.of(length.asInt()), call);
        Subscripts cells = new Subscripts(frame);
        Var position = frame.out.mutable("", Const.of(0));
        Label end = new Label("copy");
        frame.out.loop(end, () -> {
            frame.out.leaveUnless(Exprs.less(position, length), end);
            cells.write(copy.at(position), cells.read(view.at(position), call), call);
            frame.out.assign(position, Exprs.add(position, Const.of(1)));
        });
        return copy;
    }

    private int extent(TreePath path) {
        Expr size = Operators.cast(Type.INT, Operators.scalar(frame.expressions.lower(path)));
        if (size instanceof Const known && known.asInt() >= 0) {
            return known.asInt();
        }
        throw Refusal.at(path, Message.ARRAY_SIZE);
    }

    /** Lowers the elements of nested initialisers in row-major order, and finds their shape. */
    private void collect(TreePath path, TypeMirror type, int axis, List<Integer> shape, List<Value> cells) {
        if (type.getKind() != TypeKind.ARRAY) {
            cells.add(frame.expressions.converted(path, type));
            return;
        }
        if (!(path.getLeaf() instanceof NewArrayTree row) || row.getInitializers() == null) {
            throw Refusal.at(path, Message.ARRAY_SHAPE);
        }
        if (shape.size() == axis) {
            shape.add(row.getInitializers().size());
        } else if (shape.get(axis) != row.getInitializers().size()) {
            throw Refusal.at(path, Message.ARRAY_SHAPE);
        }
        row.getInitializers()
                .forEach(element ->
                        collect(child(path, element), ((ArrayType) type).getComponentType(), axis + 1, shape, cells));
    }

    /** An array of these values, in row-major order. */
    Value.View filled(ValueType cell, List<Integer> shape, List<Value> cells, TreePath place) {
        Value.View array = declare(cell, shape, place);
        for (int position = 0; position < cells.size(); position++) {
            Expr[] subscripts = new Expr[shape.size()];
            for (int axis = shape.size() - 1, rest = position; axis >= 0; rest /= shape.get(axis--)) {
                subscripts[axis] = Const.of(rest % shape.get(axis));
            }
            List<Expr> leaves = Operators.convert(cells.get(position), cell).leaves();
            for (int i = 0; i < leaves.size(); i++) {
                frame.out.add(
                        new Stmt.Write((Array.Local) array.arrays().get(i), List.of(subscripts), leaves.get(i), null));
            }
        }
        return array;
    }

    private Value.View declare(ValueType cell, List<Integer> shape, TreePath place) {
        double cells = cell.leaves().size();
        for (int extent : shape) {
            cells *= Math.max(1, extent);
        }
        if (cells > frame.lowering.maxArrayCells) {
            throw Refusal.at(place, Message.ARRAY_TOO_LARGE, frame.lowering.maxArrayCells);
        }
        List<Array> arrays = new ArrayList<>();
        for (ValueType.Leaf leaf : cell.leaves()) {
            Array.Local array = new Array.Local(leaf.name(name), leaf.type(), shape);
            frame.out.declare(array);
            arrays.add(array);
        }
        return new Value.View(cell, arrays, List.of());
    }
}
