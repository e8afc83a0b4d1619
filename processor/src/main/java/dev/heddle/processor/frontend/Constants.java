package dev.heddle.processor.frontend;

import static dev.heddle.processor.frontend.Sources.child;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.TreePath;
import dev.heddle.processor.diagnostics.Message;
import dev.heddle.processor.diagnostics.Problem;
import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Evaluator;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.signature.Names;
import dev.heddle.processor.signature.ValueType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.VariableElement;

/** Gives {@code static final} fields their values, by lowering their initialisers and running them. */
final class Constants {
    /**
     * A finished evaluation.
     *
     * @param value missing if it failed
     * @param cause why it failed, unless javac is to say so
     */
    private record Outcome(Value value, Set<CompilationUnitTree> units, Optional<Problem> cause) {
        static Outcome failed(Optional<Problem> cause) {
            return new Outcome(Value.Missing.VALUE, Set.of(), cause);
        }
    }

    private final Sources sources;
    private final TableChanges changes;
    private final Map<Element, Outcome> outcomes = new HashMap<>();
    private final Set<Element> initialising = new LinkedHashSet<>();

    Constants(Sources sources, TableChanges changes) {
        this.sources = sources;
        this.changes = changes;
    }

    /** The value of a static field, or of a static method without parameters. Any error is put on its use. */
    Value read(Element member, Lowering user, TreePath use) {
        if (member instanceof VariableElement field) {
            Optional<Const> known = Operators.constant(field.getConstantValue());
            if (known.isPresent()) {
                return Value.of(known.get());
            } else if (!field.getModifiers().contains(Modifier.FINAL)) {
                throw Refusal.at(use, Message.MUTABLE_STATIC, Names.qualified(field));
            } else if (initialising.stream().anyMatch(reader -> !comesBefore(field, reader))) {
                throw Refusal.at(use, Message.INITIALISATION_ORDER, Names.qualified(field));
            }
        }
        Outcome outcome = outcomes.get(member);
        if (outcome == null) {
            outcome = initialise(member);
            outcomes.put(member, outcome);
        }
        if (outcome.value() == Value.Missing.VALUE) {
            throw outcome.cause().map(cause -> Refusal.at(use, cause)).orElseGet(Refusal::silent);
        }
        user.units().addAll(outcome.units());
        return outcome.value();
    }

    /** A class initialises its fields from the top down; one that is read early is still zero. */
    private static boolean comesBefore(Element field, Element reader) {
        List<? extends Element> members =
                Objects.requireNonNull(field.getEnclosingElement()).getEnclosedElements();
        int position = members.indexOf(reader);
        return position < 0 || members.indexOf(field) < position;
    }

    private Outcome initialise(Element member) {
        String name = Names.qualified(member);
        TreePath declaration = sources.declaration(member).orElse(null);
        if (declaration == null) {
            return Outcome.failed(Optional.of(Message.NO_SOURCE.with(name)));
        }
        Lowering lowering = new Lowering(sources, this, declaration, Limits.TABLE_CELLS);
        if (!(declaration.getLeaf() instanceof VariableTree field)) {
            return evaluate(
                    name,
                    lowering,
                    () -> lowering.inline((ExecutableElement) member, Value.Missing.VALUE, List.of(), declaration));
        } else if (field.getInitializer() == null) {
            return Outcome.failed(Optional.of(Message.NO_INITIALISER.with(name)));
        }
        initialising.add(member);
        try {
            Outcome outcome = evaluate(
                    name,
                    lowering,
                    () -> new Frame(lowering, declaration)
                            .expressions.named(child(declaration, field.getInitializer()), member));
            return outcome.value() instanceof Value.View ? unchanged(member, declaration, outcome) : outcome;
        } finally {
            initialising.remove(member);
        }
    }

    private Outcome unchanged(Element table, TreePath declaration, Outcome outcome) {
        return changes.find(table, declaration)
                .map(sources::line)
                .map(line -> Message.TABLE_CHANGED.with(Names.qualified(table), line.file(), line.line()))
                .map(problem -> Outcome.failed(Optional.of(problem)))
                .orElse(outcome);
    }

    private Outcome evaluate(String name, Lowering lowering, Supplier<Value> initialiser) {
        Value value = lowering.run(initialiser);
        if (value == Value.Missing.VALUE) {
            return Outcome.failed(lowering.errors().stream().findFirst().map(error -> explain(name, error)));
        }
        Evaluator evaluator = new Evaluator(Limits.EVALUATION_STEPS);
        try {
            evaluator.run(lowering.out.current().statements());
        } catch (Evaluator.FailedException e) {
            return Outcome.failed(Optional.of(Message.INITIALISER_FAILS.with(
                    name, e.failure().file(), e.failure().line())));
        } catch (Evaluator.TooLongException e) {
            return Outcome.failed(Optional.of(Message.TOO_SLOW.with(name, Limits.EVALUATION_STEPS)));
        }
        value = value.map(evaluator::value);
        if (value instanceof Value.View view && view.first() instanceof Array.Local) {
            List<Array> tables = new ArrayList<>();
            for (ValueType.Leaf leaf : view.cell().leaves()) {
                Array.Local array = (Array.Local) view.arrays().get(tables.size());
                String tableName = leaf.name(name.substring(name.lastIndexOf('.') + 1));
                tables.add(new Array.Table(tableName, array.type(), array.shape(), evaluator.contents(array)));
            }
            value = new Value.View(view.cell(), tables, view.subscripts());
        }
        return new Outcome(value, lowering.units(), Optional.empty());
    }

    /** The innermost constant's explanation is the useful one, and keeps a long chain's text short. */
    private Problem explain(String name, Refusal.Placed error) {
        Stmt.Line line = sources.line(error.place());
        return error.problem().message() == Message.CONSTANT
                ? error.problem()
                : Message.CONSTANT.with(
                        name, line.file(), line.line(), error.problem().text());
    }
}
