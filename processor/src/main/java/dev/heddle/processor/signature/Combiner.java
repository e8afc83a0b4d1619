package dev.heddle.processor.signature;

import dev.heddle.annotations.Op;
import java.util.Optional;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;

/** The operator that a kernel's annotation names. */
public sealed interface Combiner {
    record BuiltIn(Op op) implements Combiner {}

    /**
     * A user's operator.
     *
     * @param identity a static final field or a static method without parameters; a scatter has none
     */
    record Custom(ExecutableElement combine, Optional<Element> identity) implements Combiner {}
}
