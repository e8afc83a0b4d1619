package dev.heddle.processor.frontend.inline;

import dev.heddle.processor.diagnostics.Message;
import dev.heddle.processor.diagnostics.Problem;
import dev.heddle.processor.frontend.function.Limits;
import dev.heddle.processor.frontend.function.Member;
import dev.heddle.processor.frontend.function.Reference;
import dev.heddle.processor.frontend.function.Refusal;
import dev.heddle.processor.frontend.function.Site;
import dev.heddle.processor.frontend.function.Term;
import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.tools.Evaluator;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Gives constants their values, by lowering their initialisers and running them. */
final class Constants {
    /** Problems that already name their constant. The innermost is the useful one, and keeps a chain's text short. */
    private static final Set<Message> FINAL_WORDS =
            EnumSet.of(Message.CONSTANT, Message.NO_INITIALISER, Message.TABLE_CHANGED);

    /**
     * A finished evaluation.
     *
     * @param value missing if it failed
     * @param cause why it failed, unless javac is to say so
     */
    private record Outcome(Value value, Collection<Member> used, Optional<Problem> cause) {
        static Outcome failed(Optional<Problem> cause) {
            return new Outcome(Value.Missing.VALUE, List.of(), cause);
        }
    }

    private final Inliner inliner;
    private final Map<Reference, Outcome> outcomes = new HashMap<>();
    private final Deque<Member> initialising = new ArrayDeque<>();

    Constants(Inliner inliner) {
        this.inliner = inliner;
    }

    /** The value of a static field, or of a static method without parameters. Any error is put on its use. */
    Value read(Member member, Lowering user, Site use) {
        user.dependOn(member);
        if (member.refusals().isEmpty() && member.function().body() instanceof Term.Literal literal) {
            return new Value.Scalar(literal.value());
        } else if (initialising.stream().anyMatch(reader -> isEarly(member, reader))) {
            throw Refusal.at(
                    use, Message.INITIALISATION_ORDER, member.reference().describe());
        }
        Outcome outcome = outcomes.get(member.reference());
        if (outcome == null) {
            initialising.push(member);
            try {
                outcome = evaluate(member);
            } finally {
                initialising.pop();
            }
            outcomes.put(member.reference(), outcome);
        }
        if (outcome.value() == Value.Missing.VALUE) {
            throw outcome.cause().map(cause -> Refusal.at(use, cause)).orElseGet(Refusal::silent);
        }
        outcome.used().forEach(user::dependOn);
        return outcome.value();
    }

    /** A class initialises its fields from the top down; one that is read early is still zero. */
    private static boolean isEarly(Member field, Member reader) {
        return field.reference().isField()
                && reader.reference().isField()
                && field.reference().owner().equals(reader.reference().owner())
                && field.position() >= reader.position();
    }

    private Outcome evaluate(Member member) {
        String name = member.reference().describe();
        Site root = member.function().body() instanceof Term.Statement start ? start.site() : new Site(name, 1, null);
        Lowering lowering = new Lowering(inliner, root, Limits.TABLE_CELLS);
        member.refusals().forEach(lowering::note);
        Value value = lowering.run(() -> new Frame(lowering).run(member.function(), List.of()));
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
        String tableName = name.substring(name.lastIndexOf('.') + 1);
        return new Outcome(
                value.map(evaluator::value).mapViews(view -> table(tableName, view, evaluator)),
                lowering.used(),
                Optional.empty());
    }

    private static Value.View table(String name, Value.View view, Evaluator evaluator) {
        if (!(view.first() instanceof Array.Local)) {
            return view;
        }
        List<Array> tables = new ArrayList<>();
        Value cell = view.cell().map(name, (leafName, leaf) -> {
            Array.Local array = (Array.Local) view.arrays().get(tables.size());
            tables.add(new Array.Table(leafName, array.type(), array.shape(), evaluator.contents(array)));
            return leaf;
        });
        return new Value.View(cell, tables, view.subscripts());
    }

    private static Problem explain(String name, Refusal.Placed error) {
        Site site = error.site();
        return FINAL_WORDS.contains(error.problem().message())
                ? error.problem()
                : Message.CONSTANT.with(
                        name, site.file(), site.line(), error.problem().text());
    }
}
