package dev.heddle.processor.ir;

/**
 * The library functions that every target spells for itself; the front end builds the rest of the JDK's numeric methods
 * from these. Each means what the JDK method of its name does, and its arguments share one type. On floats, a function
 * that Java has only for doubles means that function's result rounded to float; a transcendental may then be less
 * accurate, so it takes floats only under {@code @FastMath}.
 */
public enum Intrinsic {
    ABS("abs", 1, Domain.NUMBERS),
    MIN("min", 2, Domain.NUMBERS),
    MAX("max", 2, Domain.NUMBERS),

    BIT_COUNT("bitCount", 1, Domain.INTEGERS),
    LEADING_ZEROS("numberOfLeadingZeros", 1, Domain.INTEGERS),
    TRAILING_ZEROS("numberOfTrailingZeros", 1, Domain.INTEGERS),
    /** An {@code int}'s bits as a {@code float}, or a {@code long}'s as a {@code double}. */
    FROM_BITS("fromBits", 1, Domain.INTEGERS),
    /** The raw bits of a {@code float} or {@code double}. */
    TO_BITS("toBits", 1, Domain.FLOATS),

    SQRT("sqrt", 1, Domain.FLOATS),
    FLOOR("floor", 1, Domain.FLOATS),
    CEIL("ceil", 1, Domain.FLOATS),
    RINT("rint", 1, Domain.FLOATS),
    FMA("fma", 3, Domain.FLOATS),
    IEEE_REMAINDER("IEEEremainder", 2, Domain.FLOATS),

    SIN("sin", 1, Domain.TRANSCENDENTAL),
    COS("cos", 1, Domain.TRANSCENDENTAL),
    TAN("tan", 1, Domain.TRANSCENDENTAL),
    ASIN("asin", 1, Domain.TRANSCENDENTAL),
    ACOS("acos", 1, Domain.TRANSCENDENTAL),
    ATAN("atan", 1, Domain.TRANSCENDENTAL),
    ATAN2("atan2", 2, Domain.TRANSCENDENTAL),
    SINH("sinh", 1, Domain.TRANSCENDENTAL),
    COSH("cosh", 1, Domain.TRANSCENDENTAL),
    TANH("tanh", 1, Domain.TRANSCENDENTAL),
    EXP("exp", 1, Domain.TRANSCENDENTAL),
    EXPM1("expm1", 1, Domain.TRANSCENDENTAL),
    LOG("log", 1, Domain.TRANSCENDENTAL),
    LOG10("log10", 1, Domain.TRANSCENDENTAL),
    LOG1P("log1p", 1, Domain.TRANSCENDENTAL),
    POW("pow", 2, Domain.TRANSCENDENTAL),
    CBRT("cbrt", 1, Domain.TRANSCENDENTAL),
    HYPOT("hypot", 2, Domain.TRANSCENDENTAL);

    private enum Domain {
        NUMBERS,
        INTEGERS,
        FLOATS,
        TRANSCENDENTAL
    }

    private final String javaName;
    private final int arity;
    private final Domain domain;

    Intrinsic(String javaName, int arity, Domain domain) {
        this.javaName = javaName;
        this.arity = arity;
        this.domain = domain;
    }

    public String javaName() {
        return javaName;
    }

    public int arity() {
        return arity;
    }

    /** Whether devices may differ from the JVM by a few ulp. */
    public boolean isTranscendental() {
        return domain == Domain.TRANSCENDENTAL;
    }

    boolean accepts(Type argument) {
        return switch (domain) {
            case NUMBERS -> argument.hasArithmetic();
            case INTEGERS -> argument.isIntOrLong();
            case FLOATS, TRANSCENDENTAL -> argument.isFloating();
        };
    }

    Type resultType(Type argument) {
        return switch (this) {
            case BIT_COUNT, LEADING_ZEROS, TRAILING_ZEROS -> Type.INT;
            case FROM_BITS -> argument == Type.INT ? Type.FLOAT : Type.DOUBLE;
            case TO_BITS -> argument == Type.FLOAT ? Type.INT : Type.LONG;
            default -> argument;
        };
    }
}
