package dev.heddle.processor.ir;

/**
 * A literal.
 *
 * @param bits an integer's value, 0 or 1 for a boolean, or the raw bits of a float (sign-extended) or double
 */
public record Const(Type type, long bits) implements Expr {
    public static final Const TRUE = new Const(Type.BOOLEAN, 1);
    public static final Const FALSE = new Const(Type.BOOLEAN, 0);

    public static Const of(boolean value) {
        return value ? TRUE : FALSE;
    }

    public static Const of(int value) {
        return new Const(Type.INT, value);
    }

    public static Const of(long value) {
        return new Const(Type.LONG, value);
    }

    public static Const of(float value) {
        return new Const(Type.FLOAT, Float.floatToRawIntBits(value));
    }

    public static Const of(double value) {
        return new Const(Type.DOUBLE, Double.doubleToRawLongBits(value));
    }

    public static Const zero(Type type) {
        return new Const(type, 0);
    }

    public boolean asBoolean() {
        return bits != 0;
    }

    public int asInt() {
        return (int) bits;
    }

    public float asFloat() {
        return Float.intBitsToFloat((int) bits);
    }

    public double asDouble() {
        return Double.longBitsToDouble(bits);
    }

    @Override
    public int lanes() {
        return 1;
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visit(this);
    }
}
