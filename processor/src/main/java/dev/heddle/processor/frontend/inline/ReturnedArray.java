package dev.heddle.processor.frontend.inline;

import dev.heddle.processor.diagnostics.Message;
import dev.heddle.processor.frontend.function.Local;
import dev.heddle.processor.frontend.function.Refusal;
import dev.heddle.processor.frontend.function.Site;
import dev.heddle.processor.frontend.function.Term;
import dev.heddle.processor.ir.Const;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Reads the cells of the array that a kernel with {@code @Components} returns, at the place where it does. So each
 * {@code return}, and each arm of a choice in one, may have an array of its own.
 */
final class ReturnedArray {
    private final Frame frame;
    private final int count;

    /** The variables that only carry a result out of the method, or out of a {@code switch} that it returns. */
    private final Set<Local> carriers = new HashSet<>();

    ReturnedArray(Frame frame, int count) {
        this.frame = frame;
        this.count = count;
    }

    boolean carries(Local variable) {
        return carriers.contains(variable);
    }

    /** Lowers a term whose value is returned. */
    Value lower(Term term, Site site) {
        return frame.lowering.attempt(() -> {
            if (term instanceof Term.Statement statement) {
                frame.lowering.setLine(statement.site());
                return lower(statement.body(), statement.site());
            } else if (term instanceof Term.Choice choice) {
                return new Branches(frame).choice(choice, arm -> lower(arm, choice.site()));
            } else if (term instanceof Term.Sequence sequence
                    && !sequence.terms().isEmpty()) {
                List<Term> terms = sequence.terms();
                Term last = terms.get(terms.size() - 1);
                if (last instanceof Term.Get result
                        && terms.stream()
                                .anyMatch(first -> first instanceof Term.Let let
                                        && let.variable().equals(result.variable()))) {
                    carriers.add(result.variable());
                }
                frame.lowerAll(terms.subList(0, terms.size() - 1));
                return lower(last, site);
            }
            Value value = frame.lower(term);
            return value instanceof Value.View array
                    ? cells(array.map(frame.out::share).view(), site)
                    : value;
        });
    }

    private Value cells(Value.View array, Site site) {
        if (array.length() instanceof Const length && length.asInt() != count) {
            throw Refusal.at(site, Message.COMPONENTS_LENGTH, length.asInt(), count);
        }
        Subscripts subscripts = new Subscripts(frame.lowering);
        return new Value.Struct(
                IntStream.range(0, count).mapToObj(String::valueOf).toList(),
                IntStream.range(0, count)
                        .mapToObj(cell -> subscripts.read(array.at(Const.of(cell)), site))
                        .toList());
    }
}
