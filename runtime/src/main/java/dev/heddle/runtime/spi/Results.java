package dev.heddle.runtime.spi;

import dev.heddle.runtime.host.ArrayType;
import java.util.List;

/** What a call gave, by component: values from a whole reduction, and grids from any other kernel. */
public final class Results {
    private final long[] bits;
    private final List<Component> created;

    Results(long[] bits, List<Component> created) {
        this.bits = bits;
        this.created = created;
    }

    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // The launcher knows the type from the signature.
    public <G extends GridHandle> G grid(int component) {
        Component only = created.get(component);
        return (G) wrap(only.view().type().primitive(), only);
    }

    /** All the components as one grid. */
    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // As above.
    public <G extends GridHandle> G grid(Class<? extends Record> record) {
        return (G) wrap(record, created.toArray(Component[]::new));
    }

    private static GridHandle wrap(Class<?> cell, Component... components) {
        ArrayType type = new ArrayType(cell, components[0].view().rank());
        return components[0].device().wrap(new Cells(type, components));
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
