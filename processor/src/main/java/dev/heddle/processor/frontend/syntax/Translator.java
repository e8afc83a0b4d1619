package dev.heddle.processor.frontend.syntax;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.util.Trees;
import dev.heddle.processor.diagnostics.Message;
import dev.heddle.processor.frontend.function.ClassCode;
import dev.heddle.processor.frontend.function.Member;
import dev.heddle.processor.frontend.function.Program;
import dev.heddle.processor.frontend.function.Reference;
import dev.heddle.processor.frontend.function.Refusal;
import dev.heddle.processor.frontend.function.Site;
import dev.heddle.processor.frontend.store.StoredClasses;
import dev.heddle.runtime.format.KernelFacts;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.util.ElementFilter;
import javax.lang.model.util.Elements;
import javax.lang.model.util.Types;

/**
 * The program of one compilation: all its classes, translated at once while javac still has their trees, and the
 * stored code of the others.
 */
public final class Translator implements Program {
    /**
     * The classes of one file.
     *
     * @param reachable whether a kernel in another file could use any of them
     */
    public record Unit(List<ClassCode> classes, boolean reachable) {}

    private final Sources sources;
    private final TableChanges changes;
    private final Map<String, ClassCode> classes = new HashMap<>();
    private final Map<String, TypeElement> types = new HashMap<>();
    private final Map<SourceFile, Unit> files = new LinkedHashMap<>();

    /** {@code units} are the files being compiled. Typing them may make javac add more. */
    public Translator(
            Trees trees,
            Elements elements,
            Types typeUtilities,
            Collection<CompilationUnitTree> units,
            StoredClasses stored) {
        sources = new Sources(trees, elements, typeUtilities, stored);
        Map<CompilationUnitTree, List<TypeElement>> entered = new LinkedHashMap<>();
        while (entered.size() < units.size()) {
            List.copyOf(units).forEach(unit -> entered.computeIfAbsent(unit, sources::enter));
        }
        changes = new TableChanges(sources, entered.keySet());
        entered.forEach(this::translate);
    }

    private void translate(CompilationUnitTree unit, List<TypeElement> declared) {
        List<ClassCode> codes = new ArrayList<>();
        boolean reachable = false;
        for (TypeElement type : declared) {
            ClassTranslation translation = new ClassTranslation(sources, changes, type);
            ClassCode code = translation.translateIfValid();
            reachable |= translation.isReachable();
            codes.add(code);
            classes.put(code.name(), code);
            types.put(code.name(), type);
        }
        files.put(new SourceFile(unit), new Unit(codes, reachable));
    }

    /** The member that changes with the names and types of a record's components. */
    public static Reference components(String record) {
        return new Reference(record, "<components>()V");
    }

    public Map<SourceFile, Unit> files() {
        return files;
    }

    @Override
    public Member member(Reference reference, Site use) {
        ClassCode code = classes.get(reference.owner());
        if (code != null) {
            return code.member(reference.key())
                    .orElseThrow(() -> use.tree() == null
                            ? Refusal.at(use, Message.LIBRARY_MISMATCH, reference.describe(), code.path())
                            : Refusal.at(use, Message.NO_SOURCE, reference.describe()));
        }
        Member member = sources.stored.member(reference, use);
        return reference.key().contains(":[") ? unchanged(member) : member;
    }

    /** A stored table may be changed by the code that is being compiled. */
    private Member unchanged(Member table) {
        String owner = table.reference().owner();
        return Stream.of(owner.replace('$', '.'), owner)
                .flatMap(name -> Stream.ofNullable(sources.elements.getTypeElement(name)))
                .limit(1)
                .flatMap(type -> ElementFilter.fieldsIn(type.getEnclosedElements()).stream())
                .filter(field -> sources.reference(field).equals(table.reference()))
                .flatMap(field -> changes.refusal(field).stream())
                .findFirst()
                .map(table::refusedBy)
                .orElse(table);
    }

    public Reference reference(Element member) {
        return sources.reference(member);
    }

    /** A member that the kernel at this place names. Throws a {@link Refusal} if it may not. */
    public Reference offered(Element member, Site kernel) {
        return sources.offered(member, Objects.requireNonNull(kernel.tree()));
    }

    public String name(TypeElement type) {
        return sources.name(type);
    }

    /** The member that changes with the number of an enum's constants. */
    public Reference values(TypeElement enumeration) {
        return new Enums(sources).values(enumeration);
    }

    /** Where a member is declared, if that is in this compilation. */
    public Optional<Site> site(Element member) {
        return sources.declaration(member).map(sources::site);
    }

    /** The lines of a method that is written in this compilation. */
    public Optional<KernelFacts.Method> span(Reference method) {
        String key = method.key().replace(Enums.INHERITED, "");
        return Stream.ofNullable(types.get(method.owner()))
                .flatMap(type -> type.getEnclosedElements().stream())
                .filter(member -> member instanceof ExecutableElement
                        && key.startsWith(member.getSimpleName() + "(")
                        && sources.key(member).equals(key))
                .findFirst()
                .flatMap(sources::declaration)
                .flatMap(sources::span);
    }
}
