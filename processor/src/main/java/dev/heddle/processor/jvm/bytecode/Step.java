package dev.heddle.processor.jvm.bytecode;

import dev.heddle.processor.ir.Label;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement of a generated method. A variable is in scope until the end of the list that declares it. */
sealed interface Step {
    record Declare(Value.Local variable, Value value) implements Step {
        public Declare {
            requireFits(variable, value);
        }
    }

    /** To a local, a field or an element. */
    record Assign(Value place, Value value) implements Step {
        public Assign {
            requireFits(place, value);
        }
    }

    record Increment(Value.Local counter, int amount) implements Step {}

    /** Drops any result. */
    record Run(Value call) implements Step {}

    record If(Value condition, List<Step> ifTrue, List<Step> ifFalse) implements Step {}

    /** Runs its body once, or if it {@code repeats}, until left. */
    record Block(Label label, boolean repeats, List<Step> body) implements Step {}

    record Break(Label label) implements Step {}

    record Return(@Nullable Value result) implements Step {}

    record Throw(Value exception) implements Step {}

    /** Throws a {@code replacement} for what the body throws of the type of {@code caught}. */
    record Rethrow(List<Step> body, Value.Local caught, Value replacement) implements Step {}

    private static void requireFits(Value place, Value value) {
        if (place.type() != value.type()) {
            throw new IllegalArgumentException(place + " cannot take " + value);
        }
    }
}
