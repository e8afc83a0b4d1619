package dev.heddle.processor.jvm.bytecode;

import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Type;
import java.util.List;

/** Short ways to write the values that have no receiver, for static import. */
public final class Values {
    private Values() {}

    public static Class<?> primitive(Type type) {
        return switch (type) {
            case BOOLEAN -> boolean.class;
            case BYTE -> byte.class;
            case SHORT -> short.class;
            case CHAR -> char.class;
            case INT -> int.class;
            case LONG -> long.class;
            case FLOAT -> float.class;
            case DOUBLE -> double.class;
        };
    }

    public static Class<?> arrayOf(Type type) {
        return primitive(type).arrayType();
    }

    public static Value number(int value) {
        return new Value.Literal(Const.of(value));
    }

    /** A NaN or an infinity is made from its bits, all of which a class file's constant need not keep. */
    public static Value literal(Const constant) {
        if (constant.type() == Type.FLOAT && !Float.isFinite(constant.asFloat())) {
            return callStatic(Float.class, "intBitsToFloat", number(constant.asInt()));
        } else if (constant.type() == Type.DOUBLE && !Double.isFinite(constant.asDouble())) {
            return callStatic(Double.class, "longBitsToDouble", literal(Const.of(constant.bits())));
        }
        return new Value.Literal(constant);
    }

    public static Value constant(Enum<?> constant) {
        return new Value.Field(null, constant.getDeclaringClass(), constant.name(), constant.getDeclaringClass());
    }

    /** A public method of the runtime's or the JDK's. */
    public static Value callStatic(Class<?> owner, String name, Value... arguments) {
        return Members.call(null, owner, name, List.of(arguments));
    }

    /** Java's {@code ||}. */
    public static Value either(Value left, Value right) {
        return new Value.ShortCircuit(true, left, right);
    }

    /** Java's {@code &&}. */
    public static Value both(Value left, Value right) {
        return new Value.ShortCircuit(false, left, right);
    }
}
