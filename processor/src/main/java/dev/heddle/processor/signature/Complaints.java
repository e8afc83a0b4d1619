package dev.heddle.processor.signature;

import dev.heddle.processor.diagnostics.Message;
import dev.heddle.processor.diagnostics.Reporter;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;

/** The errors of one signature. Reading goes on after one, so that all are found. */
final class Complaints {
    private final Reporter reporter;
    private boolean any;

    Complaints(Reporter reporter) {
        this.reporter = reporter;
    }

    void add(Element element, Message message, Object... arguments) {
        any = true;
        reporter.error(element, message.with(arguments));
    }

    /** Refuses a type, unless it is one that javac cannot resolve and will complain of itself. */
    void addType(Element element, Message message, TypeMirror type) {
        any = true;
        if (ValueType.isTooWide(type)) {
            add(element, Message.RECORD_TOO_LARGE, type, ValueType.MAX_LEAVES);
        } else if (!isUnresolved(type)) {
            add(element, message, type);
        }
    }

    boolean any() {
        return any;
    }

    static boolean isUnresolved(TypeMirror type) {
        return isUnresolved(type, new HashSet<>());
    }

    private static boolean isUnresolved(TypeMirror type, Set<Element> seen) {
        if (type.getKind() == TypeKind.ARRAY) {
            return isUnresolved(((ArrayType) type).getComponentType(), seen);
        } else if (type.getKind() == TypeKind.DECLARED
                && ((DeclaredType) type).asElement() instanceof TypeElement element
                && element.getKind() == ElementKind.RECORD
                && seen.add(element)) {
            return element.getRecordComponents().stream().anyMatch(part -> isUnresolved(part.asType(), seen));
        }
        return type.getKind() == TypeKind.ERROR;
    }

    /** One value for every axis, from one for all or one each. */
    <T> List<T> perAxis(Element element, String annotation, List<T> values, int axes, T otherwise) {
        if (values.size() == axes) {
            return values;
        } else if (values.size() != 1) {
            add(element, Message.AXIS_COUNT, annotation, values.size(), axes);
        }
        return Collections.nCopies(axes, values.size() == 1 ? values.get(0) : otherwise);
    }
}
