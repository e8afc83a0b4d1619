package dev.heddle.processor.frontend;

import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.signature.ValueType;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import javax.lang.model.type.TypeMirror;

/** What a Java expression stands for while it is lowered. */
sealed interface Value {
    /** The same value with each of its expressions replaced. */
    Value map(UnaryOperator<Expr> change);

    static Plain of(Expr scalar) {
        return new Plain(new ValueType.Primitive(scalar.type()), List.of(scalar));
    }

    /** What a field holds before it is assigned. It also serves for a variable that only unreachable code reads. */
    static Value zero(TypeMirror mirror) {
        return ValueType.of(mirror)
                .<Value>map(type -> new Plain(
                        type,
                        type.leaves().stream()
                                .<Expr>map(leaf -> Const.zero(leaf.type()))
                                .toList()))
                .orElse(Missing.VALUE);
    }

    /** A primitive or a record, as one expression per leaf of its type. */
    record Plain(ValueType type, List<Expr> leaves) implements Value {
        @Override
        public Plain map(UnaryOperator<Expr> change) {
            return new Plain(type, leaves.stream().map(change).toList());
        }

        Plain part(ValueType.Component component) {
            return new Plain(component.type(), component.slice(leaves));
        }
    }

    /**
     * An array or one of its rows. Which array it is, is always known at compile time.
     *
     * @param arrays one per leaf of the cell type, all of one shape
     * @param subscripts those already applied
     */
    record View(ValueType cell, List<Array> arrays, List<Expr> subscripts) implements Value {
        @Override
        public View map(UnaryOperator<Expr> change) {
            return new View(cell, arrays, subscripts.stream().map(change).toList());
        }

        Array first() {
            return arrays.get(0);
        }

        /** How many subscripts are still to come. */
        int rank() {
            return first().rank() - subscripts.size();
        }

        View at(Expr subscript) {
            return new View(
                    cell,
                    arrays,
                    Stream.concat(subscripts.stream(), Stream.of(subscript)).toList());
        }

        Expr extent(int axis) {
            return first() instanceof Array.Fixed fixed
                    ? Const.of(fixed.shape().get(axis))
                    : new Expr.Length((Array.Parameter) first(), axis);
        }

        Expr length() {
            return extent(subscripts.size());
        }
    }

    /** The result of a void call, or of an expression that was refused. */
    enum Missing implements Value {
        VALUE;

        @Override
        public Value map(UnaryOperator<Expr> change) {
            return this;
        }
    }
}
