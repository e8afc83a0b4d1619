package dev.heddle.processor.frontend.syntax;

import com.sun.source.util.TreePath;
import dev.heddle.processor.frontend.function.Function;
import dev.heddle.processor.frontend.function.Local;
import dev.heddle.processor.frontend.function.Refusal;
import dev.heddle.processor.frontend.function.Term;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import org.jspecify.annotations.Nullable;

/** One function while it is translated: its variables, its jumps, and the parts that translate its syntax. */
final class Scope {
    final Sources sources;
    final JavaTypes types;
    final Enums enums;
    final Expressions expressions;
    final Statements statements;
    final Jumps jumps = new Jumps();

    /** The class that the code is in. As a variable it stands for {@code this}. */
    final TypeElement owner;

    private final @Nullable Scope outer;
    private final Reassignments reassignments;
    private final List<Refusal> refusals;
    private final Map<Element, Local> locals = new HashMap<>();
    private final Set<Element> refusedVariables;
    private final Map<Local, Term> captured = new LinkedHashMap<>();
    private List<Term> parts = new ArrayList<>();

    /** {@code refusals} collects those of the member that {@code declaration} is. */
    Scope(Sources sources, TypeElement owner, TreePath declaration, List<Refusal> refusals) {
        this(sources, owner, null, new Reassignments(sources, declaration), refusals);
    }

    private Scope(
            Sources sources,
            TypeElement owner,
            @Nullable Scope outer,
            Reassignments reassignments,
            List<Refusal> refusals) {
        this.sources = sources;
        this.owner = owner;
        this.outer = outer;
        this.reassignments = reassignments;
        this.refusals = refusals;
        refusedVariables = outer == null ? new HashSet<>() : outer.refusedVariables;
        types = new JavaTypes(sources);
        enums = new Enums(sources);
        expressions = new Expressions(this);
        statements = new Statements(this);
    }

    /** The scope of a lambda in this one. */
    Scope inner() {
        return new Scope(sources, owner, this, reassignments, refusals);
    }

    /** The lambda of this scope, with the outer variables that it has read as its first parameters. */
    Term closure(List<Local> parameters, Term body) {
        List<Local> all =
                Stream.concat(captured.keySet().stream(), parameters.stream()).toList();
        return new Term.Closure(new Function(all, body), List.copyOf(captured.values()));
    }

    /** Gives a value of the outer scope to the lambda of this one. */
    Local capture(Term value) {
        Local copy = Local.temporary();
        captured.put(copy, value);
        return copy;
    }

    /** Translates one part. If that is refused, the error is kept, and so are its own parts, in which the inliner may find more. */
    Term attempt(Supplier<Term> part) {
        List<Term> siblings = parts;
        parts = new ArrayList<>();
        Term term;
        try {
            term = part.get();
        } catch (Refusal refusal) {
            refusals.add(refusal);
            term = Term.sequence(Term.sequence(parts), Term.Refused.TERM);
        }
        parts = siblings;
        parts.add(term);
        return term;
    }

    Local declare(Element variable) {
        Local local = variable.equals(owner)
                ? Local.temporary()
                : new Local(variable.getSimpleName().toString(), isAssigned(variable));
        locals.put(variable, local);
        return local;
    }

    /** Its uses are not refused again. */
    void declareRefused(Element variable) {
        refusedVariables.add(variable);
    }

    boolean has(Element variable) {
        return locals.containsKey(variable) || (outer != null && outer.has(variable));
    }

    boolean isAssigned(Element variable) {
        return reassignments.isAssigned(variable);
    }

    Local local(Element variable, TreePath use) {
        if (refusedVariables.contains(variable)) {
            throw Refusal.silent();
        } else if (!has(variable)) {
            throw types.refusal(variable.asType(), use);
        } else if (outer != null && !locals.containsKey(variable)) {
            locals.put(variable, capture(outer.read(variable, use)));
        }
        return Objects.requireNonNull(locals.get(variable));
    }

    Term read(Element variable, TreePath use) {
        Term value = new Term.Get(local(variable, use));
        return reassignments.isAssignedMidExpression(variable) ? holding(value, copy -> copy) : value;
    }

    /** The receiver. In a record's constructor that is its fields as they are so far. */
    Term self(TreePath use) {
        return has(owner) || owner.getKind() != ElementKind.RECORD ? read(owner, use) : fields(use);
    }

    /** What a constructor has built. */
    Term fields(TreePath use) {
        List<VariableElement> fields = Constructors.fields(types, owner);
        return new Term.Struct(
                fields.stream().map(field -> field.getSimpleName().toString()).toList(),
                fields.stream()
                        .map(field -> has(field) ? read(field, use) : JavaTypes.zero(field.asType()))
                        .toList());
    }

    /** Evaluates a term once, and then what {@code user} makes of its value. */
    static Term holding(Term value, UnaryOperator<Term> user) {
        Local held = Local.temporary();
        return Term.sequence(new Term.Let(held, value), user.apply(new Term.Get(held)));
    }
}
