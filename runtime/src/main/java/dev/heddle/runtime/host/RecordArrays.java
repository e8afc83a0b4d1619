package dev.heddle.runtime.host;

import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Copies between an array of records and an array for each of their primitives, all of one shape. Method handles do the
 * work on a cell, so that nothing is boxed.
 */
public final class RecordArrays {
    private static final MethodHandle ROW;
    private static final MethodHandle COLUMN;
    private static final MethodHandle CONSTANT;
    private static final MethodHandle ORDINAL;

    static {
        MethodHandles.Lookup own = MethodHandles.lookup();
        try {
            ROW = own.findVirtual(Cursor.class, "row", methodType(Object.class, int.class));
            COLUMN = own.findVirtual(Cursor.class, "column", methodType(int.class));
            CONSTANT = own.findVirtual(
                    Cursor.class, "constant", methodType(Object.class, RecordType.Member.class, Object[].class));
            ORDINAL = own.findVirtual(Enum.class, "ordinal", methodType(int.class));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("Cannot link " + RecordArrays.class, e);
        }
    }

    private final RecordAccess access;
    private final List<RecordType.Member> leaves;

    /** For each primitive, {@code (Object row, int column, Object record) void}. */
    private final List<MethodHandle> stores = new ArrayList<>();

    /** {@code (Cursor) Object} */
    private final MethodHandle build;

    RecordArrays(Class<?> record, List<RecordType.Member> leaves) {
        this.access = new RecordAccess(record);
        this.leaves = leaves;
        build = link(record, MethodHandles.identity(record)).asType(methodType(Object.class, Cursor.class));
    }

    /** Reads each record through its accessors. */
    public void split(Object records, List<NestedArray> primitives) {
        new Cursor(primitives).forEachRow(records, this::splitRow);
    }

    /** Builds each record with its canonical constructor, and throws what that throws. */
    public void join(List<NestedArray> primitives, Object records) {
        new Cursor(primitives).forEachRow(records, this::joinRow);
    }

    private void splitRow(Cursor at) {
        for (int leaf = 0; leaf < stores.size(); leaf++) {
            MethodHandle store = stores.get(leaf);
            Object row = at.row(leaf);
            int column = 0;
            try {
                for (; column < at.records.length; column++) {
                    store.invokeExact(row, column, at.records[column]);
                }
            } catch (NullPointerException e) {
                at.moveTo(column);
                String missing = at.records[column] == null
                        ? " is null"
                        : " has null in place of " + leaves.get(leaf).name();
                throw (NullPointerException) new NullPointerException(at + missing).initCause(e);
            } catch (Throwable e) {
                throw unchecked(e);
            }
        }
    }

    private void joinRow(Cursor at) {
        try {
            for (int column = 0; column < at.records.length; column++) {
                at.moveTo(column);
                at.records[column] = (Object) build.invokeExact(at);
            }
        } catch (Throwable e) {
            throw unchecked(e);
        }
    }

    private static RuntimeException unchecked(Throwable thrown) {
        if (thrown instanceof Error error) {
            throw error;
        }
        return thrown instanceof RuntimeException exception ? exception : new IllegalStateException(thrown);
    }

    /**
     * Adds the stores of a value's primitives, and gives what builds the value at a cursor.
     *
     * @param getter gives the value of the whole record
     */
    private MethodHandle link(Class<?> type, MethodHandle getter) {
        if (!type.isRecord()) {
            return linkLeaf(getter);
        }
        RecordComponent[] components = type.getRecordComponents();
        MethodHandle[] parts = new MethodHandle[components.length];
        for (int i = 0; i < parts.length; i++) {
            parts[i] = link(
                    components[i].getType(), MethodHandles.filterReturnValue(getter, access.accessor(components[i])));
        }
        return atCursor(access.constructor(type), parts);
    }

    private MethodHandle linkLeaf(MethodHandle getter) {
        RecordType.Member leaf = leaves.get(stores.size());
        Class<?> row = leaf.cell().arrayType();
        MethodHandle ownRow = MethodHandles.insertArguments(ROW, 1, stores.size());
        MethodHandle load;
        MethodHandle primitive = getter;
        if (leaf.type().isEnum()) {
            primitive = MethodHandles.filterReturnValue(getter, ORDINAL.asType(methodType(int.class, leaf.type())));
            load = MethodHandles.insertArguments(CONSTANT, 1, leaf, leaf.type().getEnumConstants())
                    .asType(methodType(leaf.type(), Cursor.class));
        } else {
            load = atCursor(
                    MethodHandles.arrayElementGetter(row), ownRow.asType(methodType(row, Cursor.class)), COLUMN);
        }
        stores.add(MethodHandles.filterArguments(MethodHandles.arrayElementSetter(row), 2, primitive)
                .asType(methodType(void.class, Object.class, int.class, Object.class)));
        return load;
    }

    /** Calls a target with what its arguments give at one cursor. */
    private static MethodHandle atCursor(MethodHandle target, MethodHandle... arguments) {
        return MethodHandles.permuteArguments(
                MethodHandles.filterArguments(target, 0, arguments),
                methodType(target.type().returnType(), Cursor.class),
                new int[arguments.length]);
    }

    /** One cell of the records and of all their primitives. */
    static final class Cursor {
        private final int[] path;

        /** By axis and primitive, the array that the axis subscripts. */
        private final Object[][] levels;

        private Object[] records = {};

        Cursor(List<NestedArray> primitives) {
            path = new int[primitives.get(0).shape().length];
            levels = new Object[path.length][primitives.size()];
            levels[0] = primitives.stream().map(NestedArray::array).toArray();
        }

        void forEachRow(Object array, Consumer<Cursor> action) {
            forEachRow((Object[]) array, 0, action);
        }

        private void forEachRow(Object[] level, int axis, Consumer<Cursor> action) {
            if (axis == path.length - 1) {
                records = level;
                action.accept(this);
                return;
            }
            for (path[axis] = 0; path[axis] < level.length; path[axis]++) {
                for (int leaf = 0; leaf < levels[axis].length; leaf++) {
                    levels[axis + 1][leaf] = ((Object[]) levels[axis][leaf])[path[axis]];
                }
                forEachRow((Object[]) level[path[axis]], axis + 1, action);
            }
        }

        void moveTo(int column) {
            path[path.length - 1] = column;
        }

        Object row(int leaf) {
            return levels[levels.length - 1][leaf];
        }

        int column() {
            return path[path.length - 1];
        }

        Object constant(RecordType.Member leaf, Object[] constants) {
            int ordinal = ((int[]) row(leaf.offset()))[column()];
            if (ordinal < 0 || ordinal >= constants.length) {
                throw new IllegalStateException("Cannot build " + this + ": its " + leaf.name() + " is " + ordinal
                        + ", which is no ordinal of " + leaf.type().getSimpleName());
            }
            return constants[ordinal];
        }

        @Override
        public String toString() {
            return Shapes.name(path, path.length);
        }
    }
}
