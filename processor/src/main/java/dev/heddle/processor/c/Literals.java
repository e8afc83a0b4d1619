package dev.heddle.processor.c;

import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Type;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.charset.StandardCharsets;
import java.util.Locale;

/** Writes constants and strings as C reads them, whatever the JDK and the locale. */
final class Literals {
    private Literals() {}

    /** Whether C has a literal for it that every compiler takes without a warning: not NaN, infinite or denormal. */
    static boolean isPlain(Const constant) {
        if (!constant.type().isFloating()) {
            return true;
        }
        double magnitude = Math.abs(value(constant));
        double least = constant.type() == Type.FLOAT ? Float.MIN_NORMAL : Double.MIN_NORMAL;
        return magnitude == 0 || (magnitude >= least && Double.isFinite(magnitude));
    }

    /** The integer with a floating-point constant's bits. */
    static Const bits(Const constant) {
        return new Const(constant.type() == Type.FLOAT ? Type.INT : Type.LONG, constant.bits());
    }

    /** A plain constant, which may start with a minus sign. */
    static String of(Const constant, String longSuffix) {
        long bits = constant.bits();
        return switch (constant.type()) {
            case BOOLEAN -> Boolean.toString(constant.asBoolean());
            case BYTE, SHORT, CHAR -> Long.toString(bits);
            case INT -> bits == Integer.MIN_VALUE ? "(" + (bits + 1) + " - 1)" : Long.toString(bits);
            case LONG -> bits == Long.MIN_VALUE ? "(" + (bits + 1) + longSuffix + " - 1)" : bits + longSuffix;
            case FLOAT -> decimal(constant) + "f";
            case DOUBLE -> decimal(constant);
        };
    }

    /** A string literal in ASCII. Question marks are escaped because of trigraphs. */
    static String quoted(String text) {
        StringBuilder literal = new StringBuilder("\"");
        for (byte unit : text.getBytes(StandardCharsets.UTF_8)) {
            if (unit >= ' ' && unit <= '~' && "\"\\?".indexOf(unit) < 0) {
                literal.append((char) unit);
            } else {
                literal.append(String.format(Locale.ROOT, "\\%03o", unit & 0xFF));
            }
        }
        return literal.append('"').toString();
    }

    /** The fewest digits that read back as the constant. {@code toString} is not used: it differs between JDKs. */
    private static String decimal(Const constant) {
        double magnitude = Math.abs(value(constant));
        if (magnitude < 1e6 && magnitude == Math.rint(magnitude)) {
            return (constant.bits() < 0 ? "-" : "") + (int) magnitude + ".0";
        }
        BigDecimal exact = new BigDecimal(magnitude);
        for (int digits = 1; ; digits++) {
            BigDecimal rounded = exact.round(new MathContext(digits));
            String text = magnitude >= 1 && magnitude < 1e9 ? rounded.toPlainString() : rounded.toString();
            double read = constant.type() == Type.FLOAT ? Float.parseFloat(text) : Double.parseDouble(text);
            if (read == magnitude) {
                boolean looksWhole = text.indexOf('.') < 0 && text.indexOf('E') < 0;
                return (constant.bits() < 0 ? "-" : "") + text + (looksWhole ? ".0" : "");
            }
        }
    }

    private static double value(Const constant) {
        return constant.type() == Type.FLOAT ? constant.asFloat() : constant.asDouble();
    }
}
