package dev.heddle.processor.frontend.inline;

import dev.heddle.processor.diagnostics.Message;
import dev.heddle.processor.frontend.function.Operators;
import dev.heddle.processor.frontend.function.Refusal;
import dev.heddle.processor.frontend.function.Site;
import dev.heddle.processor.frontend.function.Term;
import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Stmt;
import java.util.ArrayList;
import java.util.List;

/** Lowers the creation of a local array. An array of records becomes one array per primitive. */
final class LocalArrays {
    private final Frame frame;
    private final Emitter out;

    LocalArrays(Frame frame) {
        this.frame = frame;
        out = frame.out;
    }

    Value zeros(Term.NewArray term) {
        List<Integer> shape = term.extents().stream().map(this::extent).toList();
        return declare(term.name(), new Value.Scalar(Const.zero(term.cell())), shape, term.site());
    }

    private int extent(Term.Extent extent) {
        if (Operators.promote(frame.lower(extent.size()).scalar()) instanceof Const known && known.asInt() >= 0) {
            return known.asInt();
        }
        throw Refusal.at(extent.site(), Message.ARRAY_SIZE);
    }

    Value listed(Term.ArrayOf term) {
        List<Value> cells = frame.lowerAll(term.cells());
        List<Integer> shape = term.shape();
        Value.View array = declare(term.name(), frame.lower(term.zero()), shape, term.site());
        for (int position = 0; position < cells.size(); position++) {
            Expr[] subscripts = new Expr[shape.size()];
            for (int axis = shape.size() - 1, rest = position; axis >= 0; rest /= shape.get(axis--)) {
                subscripts[axis] = Const.of(rest % shape.get(axis));
            }
            if (cells.get(position) != Value.Missing.VALUE
                    && !cells.get(position).zero().equals(array.cell())) {
                throw Refusal.at(term.site(), Message.LIBRARY_MISMATCH, "A component", "its record");
            }
            List<Expr> leaves = cells.get(position).leaves();
            for (int i = 0; i < leaves.size(); i++) {
                out.add(new Stmt.Write((Array.Local) array.arrays().get(i), List.of(subscripts), leaves.get(i), null));
            }
        }
        return array;
    }

    /** {@code clone()}. With more axes the copy would share its rows. */
    Value copy(Term.Clone term) {
        Value.View view = frame.lower(term.array()).map(out::share).view();
        if (view.rank() > 1) {
            throw Refusal.at(term.site(), Message.ARRAY_SHAPE);
        }
        if (!(view.length() instanceof Const length)) {
            throw Refusal.at(term.site(), Message.ARRAY_SIZE);
        }
        Value.View copy = declare("copy", view.cell(), List.of(length.asInt()), term.site());
        Subscripts cells = new Subscripts(frame.lowering);
        out.count(
                "copy",
                Const.of(0),
                length,
                position -> cells.write(copy.at(position), cells.read(view.at(position), term.site()), term.site()));
        return copy;
    }

    private Value.View declare(String name, Value cell, List<Integer> shape, Site site) {
        double cells = cell.leaves().size();
        for (int extent : shape) {
            cells *= Math.max(1, extent);
        }
        if (cells > frame.lowering.maxArrayCells) {
            throw Refusal.at(site, Message.ARRAY_TOO_LARGE, frame.lowering.maxArrayCells);
        }
        List<Array> arrays = new ArrayList<>();
        Value zero = cell.map(name, (leafName, leaf) -> {
            Array.Local array = new Array.Local(leafName, leaf.type(), shape);
            out.declare(array);
            arrays.add(array);
            return leaf;
        });
        return new Value.View(zero, arrays, List.of());
    }
}
