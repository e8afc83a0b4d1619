package dev.heddle.processor.signature;

import dev.heddle.processor.ir.Array;
import java.util.List;
import javax.lang.model.element.VariableElement;

/** A parameter of a kernel. */
public sealed interface Parameter {
    VariableElement element();

    default String name() {
        return element().getSimpleName().toString();
    }

    record Coordinate(VariableElement element) implements Parameter {}

    /** A primitive or a record. */
    record Uniform(VariableElement element, ValueType type, boolean step, boolean carry) implements Parameter {}

    /**
     * An array, which the launcher takes as a grid.
     *
     * @param type of a cell
     * @param arrays one for each leaf of that
     */
    record Cells(VariableElement element, ValueType type, List<Array.Parameter> arrays, boolean state)
            implements Parameter {
        public int rank() {
            return arrays.get(0).rank();
        }
    }
}
