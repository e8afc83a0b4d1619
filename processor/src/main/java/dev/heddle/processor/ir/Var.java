package dev.heddle.processor.ir;

import java.util.concurrent.ThreadLocalRandom;

/**
 * A variable. It is equal only to itself: its name is a hint, which printers make unique. It is declared by
 * exactly one statement, or is a parameter, and is in scope until the end of that statement's list.
 */
public final class Var implements Expr {
    private final String name;
    private final Type type;
    private final int lanes;
    private final boolean mutable;

    /** An identity hash would take a call into the JVM for each variable. */
    private final int hash = ThreadLocalRandom.current().nextInt();

    private Var(String name, Type type, int lanes, boolean mutable) {
        this.lanes = lanes;
        this.name = name;
        this.type = type;
        this.mutable = mutable;
    }

    /** A variable that keeps the value it is declared with. An empty name marks a compiler temporary. */
    public static Var value(String name, Type type) {
        return new Var(name, type, 1, false);
    }

    /** A variable that {@link Stmt.Assign} may change. */
    public static Var mutable(String name, Type type) {
        return new Var(name, type, 1, true);
    }

    /** Another variable like this one. */
    public Var twin() {
        return withLanes(lanes);
    }

    /** Another variable like this one, of so many values at once. */
    public Var withLanes(int count) {
        return new Var(name, type, count, mutable);
    }

    @Override
    public int lanes() {
        return lanes;
    }

    public String name() {
        return name;
    }

    @Override
    public Type type() {
        return type;
    }

    public boolean isMutable() {
        return mutable;
    }

    @Override
    public int hashCode() {
        return hash;
    }

    @Override
    public String toString() {
        return name;
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visit(this);
    }
}
