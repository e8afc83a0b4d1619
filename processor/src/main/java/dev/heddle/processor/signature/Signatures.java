package dev.heddle.processor.signature;

import dev.heddle.annotations.Boundary;
import dev.heddle.annotations.Carry;
import dev.heddle.annotations.Components;
import dev.heddle.annotations.FastMath;
import dev.heddle.annotations.Filter;
import dev.heddle.annotations.Histogram;
import dev.heddle.annotations.Index;
import dev.heddle.annotations.Interior;
import dev.heddle.annotations.Reduce;
import dev.heddle.annotations.Scan;
import dev.heddle.annotations.Scatter;
import dev.heddle.annotations.State;
import dev.heddle.annotations.Stencil;
import dev.heddle.annotations.Step;
import dev.heddle.annotations.Sweep;
import dev.heddle.processor.diagnostics.Message;
import dev.heddle.processor.diagnostics.Reporter;
import java.lang.annotation.Annotation;
import java.lang.annotation.AnnotationTypeMismatchException;
import java.lang.annotation.IncompleteAnnotationException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.util.ElementFilter;

/** Finds the kernels of a class. */
public final class Signatures {
    private static final List<Class<? extends Annotation>> KINDS =
            List.of(Stencil.class, Sweep.class, Reduce.class, Scan.class, Histogram.class, Scatter.class, Filter.class);
    private static final List<Class<? extends Annotation>> MODIFIERS = List.of(
            Index.class,
            Boundary.class,
            State.class,
            Step.class,
            Carry.class,
            Interior.class,
            Components.class,
            FastMath.class);

    private Signatures() {}

    /** The methods that are annotated as kernels, valid or not. */
    public static List<ExecutableElement> kernels(TypeElement type) {
        return ElementFilter.methodsIn(type.getEnclosedElements()).stream()
                .filter(method -> !present(KINDS, method).isEmpty())
                .toList();
    }

    /** Whether a kernel names a type that does not exist, or that another processor has yet to write. */
    public static boolean awaitsTypes(TypeElement type) {
        return kernels(type).stream()
                .flatMap(method -> Stream.concat(
                        Stream.of(method.getReturnType()),
                        method.getParameters().stream().map(Element::asType)))
                .anyMatch(Complaints::isUnresolved);
    }

    /** Whether a kernel is not static, which Lombok may be about to change. */
    public static boolean awaitsModifiers(TypeElement type) {
        return type.getAnnotationMirrors().stream()
                        .anyMatch(annotation ->
                                annotation.getAnnotationType().toString().equals("lombok.experimental.UtilityClass"))
                && kernels(type).stream()
                        .anyMatch(method -> !method.getModifiers().contains(Modifier.STATIC));
    }

    /** The valid kernels, in order. The errors of the others are reported. */
    public static List<Signature> of(TypeElement type, WrittenConstants constants, Reporter reporter) {
        List<Signature> signatures = new ArrayList<>();
        // Numbers overloads, and names that some file systems cannot tell apart.
        Map<String, Integer> namesakes = new HashMap<>();
        for (ExecutableElement method : kernels(type)) {
            String name = Names.portable(method.getSimpleName());
            int number = namesakes.merge(name.toLowerCase(Locale.ROOT), 1, Integer::sum) - 1;
            read(method, Names.portable(type.getQualifiedName()) + "/" + name + "-" + number, constants, reporter)
                    .ifPresent(signatures::add);
        }
        return signatures;
    }

    /** Refuses the modifiers of a method that is not a kernel, where they would be ignored. */
    public static void checkModifiers(ExecutableElement method, Reporter reporter) {
        if (present(KINDS, method).isEmpty()) {
            Stream.concat(Stream.<Element>of(method), method.getParameters().stream())
                    .filter(element -> !present(MODIFIERS, element).isEmpty())
                    .findFirst()
                    .ifPresent(element -> reporter.error(
                            element,
                            Message.NOT_A_KERNEL.with(
                                    present(MODIFIERS, element).get(0))));
        }
    }

    private static Optional<Signature> read(
            ExecutableElement method, String stem, WrittenConstants constants, Reporter reporter) {
        List<String> kinds = present(KINDS, method);
        if (kinds.size() > 1) {
            reporter.error(method, Message.SEVERAL_KINDS.with("@" + String.join(" and @", kinds)));
            return Optional.empty();
        }
        try {
            return new SignatureReader(method, new Complaints(reporter)).read(stem, constants);
        } catch (AnnotationTypeMismatchException | IncompleteAnnotationException | EnumConstantNotPresentException e) {
            // A malformed annotation, which javac reports.
            return Optional.empty();
        }
    }

    private static List<String> present(List<Class<? extends Annotation>> annotations, Element element) {
        return annotations.stream()
                .filter(annotation -> element.getAnnotation(annotation) != null)
                .map(Class::getSimpleName)
                .toList();
    }
}
