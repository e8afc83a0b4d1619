package dev.heddle.processor.jvm.bytecode;

import dev.heddle.processor.ir.BinaryOp;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.UnaryOp;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An expression of a generated method. It means what it would in Java, but no conversion is implicit. */
public sealed interface Value {
    /** {@link JvmClass.Self} stands for the generated class. */
    Class<?> type();

    default Value apply(BinaryOp op, Value right) {
        return new Binary(op, this, right);
    }

    default Value plus(Value right) {
        return apply(BinaryOp.ADD, right);
    }

    default Value times(Value right) {
        return apply(BinaryOp.MULTIPLY, right);
    }

    default Value isLess(Value right) {
        return apply(BinaryOp.LESS, right);
    }

    default Value isAtLeast(Value right) {
        return apply(BinaryOp.GREATER_OR_EQUAL, right);
    }

    default Value isEqual(Value right) {
        return apply(BinaryOp.EQUAL, right);
    }

    default Value not() {
        return new Unary(UnaryOp.NOT, this);
    }

    default Value as(Class<?> type) {
        return type == type() ? this : new Cast(type, this);
    }

    default Value at(Value index) {
        return new Element(this, index);
    }

    /** A public field of the runtime's. */
    default Value field(String name) {
        return new Field(this, type(), name, Members.fieldType(type(), name));
    }

    /** A public method of the runtime's. */
    default Value call(String name, Value... arguments) {
        return Members.call(this, type(), name, List.of(arguments));
    }

    record Literal(Const constant) implements Value {
        @Override
        public Class<?> type() {
            return Values.primitive(constant.type());
        }
    }

    /** An array of strings, or without {@code array} the only one. */
    record Strings(List<String> texts, boolean array) implements Value {
        @Override
        public Class<?> type() {
            return array ? String[].class : String.class;
        }
    }

    /** A parameter or variable, found by its name. */
    record Local(String name, Class<?> type) implements Value {}

    /** A static one has no {@code target}. */
    record Field(@Nullable Value target, Class<?> owner, String name, Class<?> type) implements Value {}

    record Element(Value array, Value index) implements Value {
        @Override
        public Class<?> type() {
            return array.type().getComponentType();
        }
    }

    record Length(Value array) implements Value {
        @Override
        public Class<?> type() {
            return int.class;
        }
    }

    /** A static one has no {@code target}. */
    record Call(
            @Nullable Value target,
            Class<?> owner,
            String name,
            List<Class<?>> parameters,
            Class<?> type,
            List<Value> arguments)
            implements Value {}

    /** An object, from the constructor whose parameters have just the arguments' types. */
    record New(Class<?> type, List<Value> arguments) implements Value {}

    /** An array of primitives. */
    record NewArray(Class<?> type, int length) implements Value {}

    /** Between numeric types, or down to a reference type. */
    record Cast(Class<?> type, Value operand) implements Value {}

    record Unary(UnaryOp op, Value operand) implements Value {
        @Override
        public Class<?> type() {
            return operand.type();
        }
    }

    record Binary(BinaryOp op, Value left, Value right) implements Value {
        public Binary {
            if (!op.isShift() && left.type() != right.type()) {
                throw new IllegalArgumentException(op + " cannot take " + left.type() + " and " + right.type());
            }
        }

        @Override
        public Class<?> type() {
            return op.isComparison() ? boolean.class : left.type();
        }
    }

    /** Java's {@code ||} if {@code decisive} is true, and its {@code &&} if that is false. */
    record ShortCircuit(boolean decisive, Value left, Value right) implements Value {
        @Override
        public Class<?> type() {
            return boolean.class;
        }
    }

    /** Whether a reference is not null. */
    record IsPresent(Value reference) implements Value {
        @Override
        public Class<?> type() {
            return boolean.class;
        }
    }

    /** Computes only the side that it takes. */
    record Select(Value condition, Value ifTrue, Value ifFalse) implements Value {
        @Override
        public Class<?> type() {
            return ifTrue.type();
        }
    }
}
