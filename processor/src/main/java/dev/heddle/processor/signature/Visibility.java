package dev.heddle.processor.signature;

import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import javax.lang.model.element.Element;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.PackageElement;
import javax.lang.model.element.TypeElement;

/** Which types a launcher can name. It lies in its kernels' package, but outside their class. */
final class Visibility {
    private Visibility() {}

    /** The records and enums of a type that a kernel's launcher cannot name. */
    static List<TypeElement> hiddenIn(ValueType type, Element kernel) {
        Stream<TypeElement> records = type instanceof ValueType.Composite composite
                ? composite.records().map(ValueType.Composite::element)
                : Stream.empty();
        return Stream.concat(records, type.leaves().stream().flatMap(leaf -> leaf.enumeration().stream()))
                .filter(element -> !isVisible(element, kernel))
                .toList();
    }

    private static boolean isVisible(Element type, Element kernel) {
        boolean samePackage = packageOf(type).equals(packageOf(kernel));
        return Stream.iterate(type, TypeElement.class::isInstance, Element::getEnclosingElement)
                .map(Element::getModifiers)
                .allMatch(modifiers ->
                        samePackage ? !modifiers.contains(Modifier.PRIVATE) : modifiers.contains(Modifier.PUBLIC));
    }

    private static Element packageOf(Element element) {
        return element instanceof PackageElement
                ? element
                : packageOf(Objects.requireNonNull(element.getEnclosingElement()));
    }
}
