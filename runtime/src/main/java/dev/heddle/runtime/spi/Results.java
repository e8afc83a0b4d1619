package dev.heddle.runtime.spi;

import java.util.List;

/** What a call gave, by component: values from a whole reduction, and grids from any other kernel. */
public final class Results {
    private final long[] bits;
    private final List<GridHandle> grids;

    Results(long[] bits, List<GridHandle> grids) {
        this.bits = bits;
        this.grids = grids;
    }

    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // The launcher knows the type from the signature.
    public <G extends GridHandle> G grid(int component) {
        return (G) grids.get(component);
    }

    public boolean asBoolean(int component) {
        return bits[component] != 0;
    }

    public byte asByte(int component) {
        return (byte) bits[component];
    }

    public short asShort(int component) {
        return (short) bits[component];
    }

    public char asChar(int component) {
        return (char) bits[component];
    }

    public int asInt(int component) {
        return (int) bits[component];
    }

    public long asLong(int component) {
        return bits[component];
    }

    public float asFloat(int component) {
        return Float.intBitsToFloat(asInt(component));
    }

    public double asDouble(int component) {
        return Double.longBitsToDouble(bits[component]);
    }
}
