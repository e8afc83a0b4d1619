package dev.heddle.it.generated;

import dev.heddle.it.support.Primitive;
import java.util.ArrayList;
import java.util.List;

/** The names that generated code may use at one place. A nested scope starts as a copy. */
final class Scope {
    record Variable(String name, Primitive type, boolean assignable) {}

    /** A table or a local array. */
    record Fixed(String name, Primitive type, List<Integer> shape, boolean writable) {}

    /** A loop's counter, with the values it has inside the loop. */
    record Counter(String name, int least, int most) {}

    /** A method that takes the kernel's arrays and indices, and then these parameters. */
    record Helper(String name, Primitive result, List<Primitive> parameters) {}

    final List<Variable> variables = new ArrayList<>();
    final List<Fixed> fixed = new ArrayList<>();
    final List<Counter> counters = new ArrayList<>();
    final List<Helper> helpers = new ArrayList<>();
    /** Variables of the record {@code Pair}. */
    final List<String> pairs = new ArrayList<>();
    /** The statements that leave early from here, besides {@code return}. */
    final List<String> jumps = new ArrayList<>();

    Scope nested() {
        Scope copy = new Scope();
        copy.variables.addAll(variables);
        copy.fixed.addAll(fixed);
        copy.counters.addAll(counters);
        copy.helpers.addAll(helpers);
        copy.pairs.addAll(pairs);
        copy.jumps.addAll(jumps);
        return copy;
    }
}
