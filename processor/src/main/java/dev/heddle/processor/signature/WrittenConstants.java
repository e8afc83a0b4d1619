package dev.heddle.processor.signature;

import dev.heddle.processor.ir.Const;
import java.lang.annotation.Annotation;
import java.util.Optional;
import javax.lang.model.element.Element;

/** Gives an annotation's argument as it is written. javac gives it only after converting it, which may round it. */
public interface WrittenConstants {
    /** Empty if the member is not given, or strings take part in it. */
    Optional<Const> of(Element element, Class<? extends Annotation> annotation, String member);
}
