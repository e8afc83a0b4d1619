package dev.heddle.processor.frontend.library;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.processor.frontend.function.Reference;
import dev.heddle.processor.frontend.inline.Inliner;
import dev.heddle.processor.ir.Arithmetic;
import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Failure;
import dev.heddle.processor.ir.Intrinsic;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.ir.tools.Evaluator;
import dev.heddle.processor.support.Samples;
import java.lang.invoke.MethodType;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every numeric method of the running JDK, as IR, against the method itself. */
class JdkMethodsTest {
    private static final int RANDOM_CASES = 3000;

    static Stream<Method> numericMethods() {
        return Stream.of(
                        Math.class,
                        StrictMath.class,
                        Integer.class,
                        Long.class,
                        Float.class,
                        Double.class,
                        Byte.class,
                        Short.class)
                .flatMap(owner -> Stream.of(owner.getMethods()))
                .filter(method -> Modifier.isStatic(method.getModifiers())
                        && method.getReturnType().isPrimitive()
                        && method.getParameterCount() > 0
                        && Stream.of(method.getParameterTypes()).allMatch(Class::isPrimitive));
    }

    @ParameterizedTest
    @MethodSource("numericMethods")
    void givesTheJdksAnswer(Method method) throws IllegalAccessException {
        boolean transcendental = Stream.of(Intrinsic.values())
                .anyMatch(function ->
                        function.isTranscendental() && function.javaName().equals(method.getName()));
        List<Var> parameters = Stream.of(method.getParameterTypes())
                .map(type -> Var.value("", type(type)))
                .toList();
        String key = method.getName()
                + MethodType.methodType(method.getReturnType(), method.getParameterTypes())
                        .toMethodDescriptorString();
        Optional<Body> lowered = new Inliner(BuiltIns.PROGRAM)
                .body(new Reference(method.getDeclaringClass().getName(), key), parameters);
        if (transcendental && method.getDeclaringClass() == StrictMath.class) {
            assertThat(lowered).isEmpty();
            return;
        }
        Body body = lowered.orElseThrow();
        for (Object[] arguments : Samples.arguments(List.of(method.getParameterTypes()), 20_000, RANDOM_CASES)) {
            Object expected = expected(method, arguments);
            Object actual = evaluate(body, parameters, arguments);
            if (!expected.equals(actual) && !(transcendental && withinTwoUlp((Const) expected, (Const) actual))) {
                assertThat(actual)
                        .as("%s of %s", method, Arrays.toString(arguments))
                        .isEqualTo(expected);
            }
        }
    }

    private static boolean withinTwoUlp(Const expected, Const actual) {
        return Math.abs(expected.asDouble() - actual.asDouble()) <= 2 * Math.ulp(expected.asDouble());
    }

    private static Object expected(Method method, Object[] arguments) throws IllegalAccessException {
        try {
            return canonical(constant(method.invoke(null, arguments)));
        } catch (InvocationTargetException e) {
            return e.getCause().getClass();
        }
    }

    private static Object evaluate(Body body, List<Var> parameters, Object[] arguments) {
        Evaluator evaluator = new Evaluator(10_000);
        for (int i = 0; i < arguments.length; i++) {
            evaluator.set(parameters.get(i), constant(arguments[i]));
        }
        try {
            return canonical(evaluator.run(body).get(0));
        } catch (Evaluator.FailedException e) {
            return e.failure().kind() == Failure.Kind.ILLEGAL_ARGUMENT
                    ? IllegalArgumentException.class
                    : ArithmeticException.class;
        }
    }

    private static Const canonical(Const value) {
        return value.type().isFloating() && Double.isNaN(Arithmetic.number(value))
                ? Arithmetic.cast(value.type(), Const.of(Double.NaN))
                : value;
    }

    private static Type type(Class<?> primitive) {
        return Type.valueOf(primitive.getName().toUpperCase(Locale.ROOT));
    }

    private static Const constant(Object value) {
        if (value instanceof Boolean flag) {
            return Const.of(flag.booleanValue());
        } else if (value instanceof Float number) {
            return Const.of(number.floatValue());
        } else if (value instanceof Double number) {
            return Const.of(number.doubleValue());
        }
        Type type = value instanceof Integer ? Type.INT : type(value.getClass().getSimpleName());
        return new Const(type, ((Number) value).longValue());
    }

    private static Type type(String box) {
        return Type.valueOf(box.toUpperCase(Locale.ROOT));
    }
}
