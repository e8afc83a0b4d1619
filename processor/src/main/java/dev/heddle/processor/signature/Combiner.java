package dev.heddle.processor.signature;

import dev.heddle.annotations.Op;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;

/** The operator that a kernel's annotation names. */
public sealed interface Combiner {
    record BuiltIn(Op op) implements Combiner {}

    /**
     * A user's operator.
     *
     * @param identity a static final field or a static method without parameters
     */
    record Custom(ExecutableElement combine, Element identity) implements Combiner {}
}
