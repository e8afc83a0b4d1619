package dev.heddle.processor.signature;

import dev.heddle.processor.ir.Array;
import javax.lang.model.element.VariableElement;

/** A parameter of a kernel. */
public sealed interface Parameter {
    VariableElement element();

    default String name() {
        return element().getSimpleName().toString();
    }

    record Coordinate(VariableElement element) implements Parameter {}

    /** A primitive or a record. */
    record Uniform(VariableElement element, ValueType type, boolean step) implements Parameter {}

    /** An array, which the launcher takes as a grid. */
    record Cells(VariableElement element, Array.Parameter array, boolean state) implements Parameter {}
}
