package dev.heddle.processor.frontend.inline;

import dev.heddle.processor.diagnostics.Message;
import dev.heddle.processor.frontend.function.Refusal;
import dev.heddle.processor.frontend.function.Site;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Var;
import java.util.List;

/**
 * Storage for a value that is assigned after it is declared: a variable, or the result of a choice. The first value
 * stored gives it its shape. It only ever holds rows of one array, or closures of one function.
 */
final class Slot {
    private final Emitter out;
    private final String name;
    private final Emitter.Sequence home;
    private Value contents = Value.Missing.VALUE;

    Slot(Emitter out, String name) {
        this.out = out;
        this.name = name;
        home = out.current();
    }

    /** Made of mutable variables, so it follows later stores. */
    Value load() {
        return contents;
    }

    /** The first store, where the slot is declared. */
    void initialise(Value value) {
        // The statement that is being written joins its list only once it is whole, so this comes before it.
        contents = out.valueIn(home, () -> value.map(name, out::mutable));
    }

    void store(Value value, Site site) {
        if (value == Value.Missing.VALUE) {
            return;
        } else if (!admits(value)) {
            throw Refusal.at(site, value instanceof Value.Closure ? Message.LAMBDA : Message.ARRAY_CHOICE);
        } else if (contents == Value.Missing.VALUE && out.current() == home) {
            initialise(value);
            return;
        } else if (contents == Value.Missing.VALUE) {
            initialise(value.zero());
        }
        List<Expr> variables = contents.leaves();
        // The parts of the new value may be made of the old one's.
        List<Expr> parts = (variables.size() > 1 ? value.map(out::share) : value).leaves();
        for (int i = 0; i < variables.size(); i++) {
            out.assign((Var) variables.get(i), parts.get(i));
        }
    }

    private boolean admits(Value value) {
        return contents == Value.Missing.VALUE
                ? value.views().allMatch(view -> out.isInScope(view.first(), home))
                : contents.zero().equals(value.zero());
    }
}
