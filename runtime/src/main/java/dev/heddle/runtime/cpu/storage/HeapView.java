package dev.heddle.runtime.cpu.storage;

import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.format.ElementType;
import dev.heddle.runtime.spi.cpu.Gather;
import dev.heddle.runtime.spi.cpu.Primitives;
import dev.heddle.runtime.spi.cpu.Strip;

/** Reads and writes runs of cells along the rows of a view. A run is named by the place of its first cell. */
public final class HeapView {
    private final View view;
    private final ElementType type;
    private final Gather gather;
    private final long chunkCells;
    private final long step;
    private final int padding;

    /** Takes a view that its storage has {@linkplain HeapStorage#admit admitted}. */
    public HeapView(View cells) {
        this(cells, ((HeapStorage) cells.storage()).contents());
    }

    HeapView(View cells, HeapStorage.Contents contents) {
        boolean padded = !contents.padding().isNone();
        this.view = padded ? contents.padding().placed(cells) : cells;
        this.padding = padded ? contents.padding().after(cells) : 0;
        this.type = view.type();
        this.gather = contents.gather(view);
        this.chunkCells = contents.chunkCells();
        this.step = view.hasDenseRows() ? 1 : view.stride(view.rank() - 1);
    }

    /** The same, but made only once for calls that follow each other on one view. */
    public static HeapView of(View cells) {
        return ((HeapStorage) cells.storage()).placed(cells);
    }

    /** With the offset and strides of the cells as they lie, padding included. */
    public View view() {
        return view;
    }

    public ElementType type() {
        return type;
    }

    public Gather gather() {
        return gather;
    }

    /** The distance between the neighbours of a row. */
    public long step() {
        return step;
    }

    public long cell(int[] subscripts) {
        long cell = view.offset();
        for (int axis = 0; axis < view.rank(); axis++) {
            cell += subscripts[axis] * view.stride(axis);
        }
        return cell;
    }

    /** Whether a run lies side by side in one array, so that it can be used where it is. */
    public boolean isDirect(long cell, int count) {
        return step == 1 && isInOneArray(cell, count);
    }

    private boolean isInOneArray(long cell, int count) {
        return chunkCells == Long.MAX_VALUE || cell % chunkCells + (count - 1) * step < chunkCells;
    }

    public boolean isOneArray() {
        return chunkCells == Long.MAX_VALUE;
    }

    public boolean isOneDenseArray() {
        return step == 1 && isOneArray();
    }

    /** The cells straight after each row that belong to no grid. */
    public int padding() {
        return padding;
    }

    /** Points a component of a strip at a cell. */
    public void bind(Strip strip, int component, long cell) {
        strip.set(component, gather.chunk(cell), gather.position(cell));
    }

    public long get(long cell) {
        return Primitives.get(type, gather.chunk(cell), gather.position(cell));
    }

    void set(long cell, long bits) {
        Primitives.set(type, gather.chunk(cell), gather.position(cell), bits);
    }

    public void read(long cell, Object array, int at, int count) {
        read(cell, array, at, 1, count);
    }

    /** Reads a run into places that lie {@code spacing} apart. */
    public void read(long cell, Object array, int at, int spacing, int count) {
        if (spacing == 1 && isDirect(cell, count)) {
            System.arraycopy(gather.chunk(cell), gather.position(cell), array, at, count);
        } else if (isInOneArray(cell, count)) {
            Primitives.copy(type, gather.chunk(cell), gather.position(cell), (int) step, array, at, spacing, count);
        } else {
            for (int i = 0; i < count; i++) {
                Primitives.set(type, array, at + i * spacing, get(cell + i * step));
            }
        }
    }

    public void write(long cell, Object array, int at, int count) {
        write(cell, array, at, 1, count);
    }

    public void write(long cell, Object array, int at, int spacing, int count) {
        if (spacing == 1 && isDirect(cell, count)) {
            System.arraycopy(array, at, gather.chunk(cell), gather.position(cell), count);
        } else if (isInOneArray(cell, count)) {
            Primitives.copy(type, array, at, spacing, gather.chunk(cell), gather.position(cell), (int) step, count);
        } else {
            for (int i = 0; i < count; i++) {
                set(cell + i * step, Primitives.get(type, array, at + i * spacing));
            }
        }
    }

    void fill(long cell, int count, long bits) {
        if (isDirect(cell, count)) {
            Primitives.fill(type, gather.chunk(cell), gather.position(cell), count, bits);
        } else {
            for (int i = 0; i < count; i++) {
                set(cell + i * step, bits);
            }
        }
    }
}
