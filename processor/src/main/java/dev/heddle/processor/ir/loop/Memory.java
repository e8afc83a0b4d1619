package dev.heddle.processor.ir.loop;

import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Type;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Cells that several threads can reach. None holds booleans: they are kept as bytes. */
public final class Memory implements Ambient {
    /** Where the memory lies, and so which threads see it. */
    public enum Space {
        /** Device memory that the entry only reads. */
        INPUT,
        GLOBAL,
        /** One copy per block. It holds anything at first. */
        SHARED
    }

    private final String name;
    private final Type type;
    private final Space space;
    private final int size;
    private final boolean aligned;

    private Memory(String name, Type type, Space space, int size, boolean aligned) {
        this.name = name;
        this.type = type == Type.BOOLEAN ? Type.BYTE : type;
        this.space = space;
        this.size = size;
        this.aligned = aligned;
    }

    public static Memory input(String name, Type type) {
        return new Memory(name, type, Space.INPUT, 0, false);
    }

    public static Memory global(String name, Type type) {
        return new Memory(name, type, Space.GLOBAL, 0, false);
    }

    public static Memory shared(String name, Type type, int size) {
        return new Memory(name, type, Space.SHARED, size, false);
    }

    /** Shared memory that starts on a boundary of 16 bytes, so that several cells may be moved at once. */
    public static Memory sharedAligned(String name, Type type, int size) {
        return new Memory(name, type, Space.SHARED, size, true);
    }

    /** The shared memory that the statements and the functions that they call use, in order of first use. */
    public static Set<Memory> sharedBy(List<Stmt> statements) {
        Set<Memory> shared = new LinkedHashSet<>();
        for (Ambient used : Ambient.namedBy(statements)) {
            if (used instanceof Memory memory && memory.isShared()) {
                shared.add(memory);
            }
        }
        return shared;
    }

    public boolean isSharedAligned() {
        return aligned;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public Type type() {
        return type;
    }

    public Space space() {
        return space;
    }

    public boolean isShared() {
        return space == Space.SHARED;
    }

    /** The number of cells of shared memory. */
    public int size() {
        return size;
    }
}
