package dev.heddle.processor.frontend.syntax;

import static dev.heddle.processor.frontend.syntax.Sources.child;

import com.sun.source.tree.BlockTree;
import com.sun.source.tree.ExpressionStatementTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.StatementTree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.TreePath;
import dev.heddle.processor.diagnostics.Message;
import dev.heddle.processor.frontend.function.Function;
import dev.heddle.processor.frontend.function.Local;
import dev.heddle.processor.frontend.function.Reference;
import dev.heddle.processor.frontend.function.Refusal;
import dev.heddle.processor.frontend.function.Site;
import dev.heddle.processor.frontend.function.Term;
import dev.heddle.processor.ir.BinaryOp;
import dev.heddle.processor.ir.Failure;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.NestingKind;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.util.ElementFilter;

/**
 * An enum's constants are their ordinals. A field is a function that chooses among one constant per ordinal, and so is
 * a method that some constants override.
 */
final class Enums {
    /** Before the key of a method that constants override, names the enum's own body of it. */
    static final String INHERITED = "super.";

    private final Sources sources;

    Enums(Sources sources) {
        this.sources = sources;
    }

    static List<VariableElement> constants(TypeElement type) {
        return ElementFilter.fieldsIn(type.getEnclosedElements()).stream()
                .filter(field -> field.getKind() == ElementKind.ENUM_CONSTANT)
                .toList();
    }

    Reference values(TypeElement type) {
        return new Reference(
                sources.name(type), "values()[L" + sources.name(type).replace('.', '/') + ";");
    }

    /** A call of {@code values()}, which gives a table. */
    Term values(TypeElement type, TreePath use) {
        if (values(type).isInJdk()) {
            return ordinals(type, sources.site(use));
        } else if (!sources.isOffered(type)) {
            throw sources.refusal(use, Message.NO_SOURCE, values(type).describe());
        }
        return new Term.Constant(values(type), sources.site(use));
    }

    static Term ordinals(TypeElement type, Site site) {
        int count = constants(type).size();
        return new Term.ArrayOf(
                "values",
                Term.of(0),
                List.of(count),
                IntStream.range(0, count).mapToObj(Term::of).toList(),
                site);
    }

    /** A switch that lists every constant is compiled against these. It fails if the enum has more when it is inlined. */
    Term unlessGrown(TypeElement type, TreePath place) {
        Site site = sources.site(place);
        Term count = Term.of(constants(type).size());
        return values(type).isInJdk()
                ? Term.nothing()
                : new Term.If(
                        new Term.Binary(BinaryOp.GREATER, new Term.Length(values(type, place)), count, site),
                        new Term.Throw(
                                Failure.Kind.THROWN_ILLEGAL_STATE, type.getSimpleName() + " has new constants", site),
                        Term.nothing());
    }

    /** What a call of the method on a value of the enum runs. */
    Reference target(TypeElement type, ExecutableElement method, boolean inherited, TreePath use) {
        if (Sources.owner(method).getNestingKind() == NestingKind.ANONYMOUS) {
            return sources.reference(method);
        }
        Reference target = new Reference(
                sources.name(type), (inherited && isOverridden(type, method) ? INHERITED : "") + sources.key(method));
        if (!sources.isOffered(type)) {
            throw sources.refusal(
                    use, target.isInJdk() ? Message.LIBRARY_METHOD : Message.NO_SOURCE, target.describe());
        }
        return target;
    }

    /** For an enum that has source. */
    boolean isOverridden(TypeElement type, ExecutableElement method) {
        return constants(type).stream()
                .anyMatch(constant -> override(constant, method).isPresent());
    }

    private Optional<ExecutableElement> override(VariableElement constant, ExecutableElement method) {
        return body(constant)
                .flatMap(body -> ElementFilter.methodsIn(body.getEnclosedElements()).stream()
                        .filter(own -> sources.elements.overrides(own, method, body))
                        .findFirst());
    }

    /** The {@code new} that javac has made of a constant. */
    private Optional<TreePath> creation(VariableElement constant) {
        return sources.declaration(constant)
                .flatMap(path -> ((VariableTree) path.getLeaf()).getInitializer() instanceof NewClassTree tree
                        ? Optional.of(child(path, tree))
                        : Optional.empty());
    }

    private Optional<TypeElement> body(VariableElement constant) {
        return creation(constant)
                .flatMap(sources::findElement)
                .map(Sources::owner)
                .filter(type -> type.getNestingKind() == NestingKind.ANONYMOUS);
    }

    /** The member that holds one constant's value of a field. */
    Reference fieldOf(VariableElement constant, VariableElement field) {
        return new Reference(sources.name(Sources.owner(field)), constant.getSimpleName() + "." + sources.key(field));
    }

    /** The initialiser of {@link #fieldOf}. */
    Term initialiser(Scope scope, VariableElement constant, VariableElement field) {
        TreePath creation = creation(constant).orElseThrow(Refusal::silent);
        ExecutableElement constructor = (ExecutableElement) sources.element(creation);
        if (body(constant).isPresent()) {
            // The body's constructor only passes its arguments on.
            TreePath made = sources.declaration(constructor).orElseThrow(Refusal::silent);
            TreePath block = child(made, ((MethodTree) made.getLeaf()).getBody());
            StatementTree first = ((BlockTree) block.getLeaf()).getStatements().get(0);
            constructor = (ExecutableElement)
                    sources.element(child(child(block, first), ((ExpressionStatementTree) first).getExpression()));
        }
        List<Term> arguments =
                new ArrayList<>(List.of(Term.of(constants(scope.owner).indexOf(constant))));
        arguments.addAll(
                new Calls(scope).arguments(creation, constructor, ((NewClassTree) creation.getLeaf()).getArguments()));
        Site site = sources.site(creation.getParentPath());
        Term built = new Term.Call(sources.reference(constructor), arguments, site);
        return new Term.Statement(
                site, new Term.Field(built, field.getSimpleName().toString(), site));
    }

    Function getter(VariableElement field, Site site) {
        Local self = Local.temporary();
        List<Term> values = constants(Sources.owner(field)).stream()
                .<Term>map(constant -> new Term.Constant(fieldOf(constant, field), site))
                .toList();
        return new Function(List.of(self), choose(self, 0, values, site));
    }

    Function dispatcher(TypeElement type, ExecutableElement method, Site site) {
        List<Local> parameters = Stream.generate(Local::temporary)
                .limit(1L + method.getParameters().size())
                .toList();
        List<Term> arguments = parameters.stream().<Term>map(Term.Get::new).toList();
        Reference inherited = new Reference(sources.name(type), INHERITED + sources.key(method));
        List<Term> calls = constants(type).stream()
                .map(constant ->
                        override(constant, method).map(sources::reference).orElse(inherited))
                .<Term>map(target -> new Term.Call(target, arguments, site))
                .toList();
        return new Function(parameters, choose(parameters.get(0), 0, calls, site));
    }

    /** A search by halves among the terms for the ordinals from {@code first} on. */
    private static Term choose(Local ordinal, int first, List<Term> terms, Site site) {
        if (terms.stream().distinct().count() <= 1) {
            return Term.sequence(terms.stream().limit(1).toList());
        }
        int half = terms.size() / 2;
        return new Term.Choice(
                new Term.Binary(BinaryOp.LESS, new Term.Get(ordinal), Term.of(first + half), site),
                choose(ordinal, first, terms.subList(0, half), site),
                choose(ordinal, first + half, terms.subList(half, terms.size()), site),
                site);
    }
}
