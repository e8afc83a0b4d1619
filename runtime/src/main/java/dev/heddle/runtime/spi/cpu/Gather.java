package dev.heddle.runtime.spi.cpu;

import java.util.Arrays;

/** An array parameter, for reads at any subscripts. Its cells are spread over chunks, of which most grids have one. */
public final class Gather {
    private final Object[] chunks;
    private final Object first;
    private final long chunkCells;
    private final int lead;
    private final long offset;
    private final int[] shape;
    private final boolean near;
    private final long stride0;
    private final long stride1;
    private final long stride2;
    private final long stride3;

    /**
     * Describes a layout.
     *
     * @param lead the unused cells at the start of each chunk
     */
    public Gather(Object[] chunks, long chunkCells, int lead, long offset, int[] shape, long[] strides) {
        this.chunks = chunks;
        this.first = chunks[0];
        this.chunkCells = chunkCells;
        this.lead = lead;
        this.offset = offset;
        this.shape = shape;
        boolean empty = false;
        for (int extent : shape) {
            empty |= extent == 0;
        }
        near = chunks.length == 1 && !empty;
        long[] padded = Arrays.copyOf(strides, 4);
        stride0 = padded[0];
        stride1 = padded[1];
        stride2 = padded[2];
        stride3 = padded[3];
    }

    /** A part of the first axis. */
    public Gather rows(int from, int to) {
        int[] part = shape.clone();
        part[0] = to - from;
        return new Gather(chunks, chunkCells, lead, cell(from), part, new long[] {stride0, stride1, stride2, stride3});
    }

    public int length(int axis) {
        return shape[axis];
    }

    /** Whether it has cells, and all of them in one chunk. */
    public boolean isNear() {
        return near;
    }

    /** The chunk that the other {@code near} methods describe. */
    public Object nearChunk() {
        return first;
    }

    /** Where the cell with all subscripts 0 is. */
    public int nearOrigin() {
        return lead + (int) offset;
    }

    /** The length of an axis, or 0 if the cells are in several chunks, so that no subscript counts as near. */
    public int nearLength(int axis) {
        return chunks.length == 1 ? shape[axis] : 0;
    }

    public int nearStride(int axis) {
        return (int) (axis == 0 ? stride0 : axis == 1 ? stride1 : axis == 2 ? stride2 : stride3);
    }

    public long cell(int i) {
        return offset + i * stride0;
    }

    public long cell(int i, int j) {
        return offset + i * stride0 + j * stride1;
    }

    public long cell(int i, int j, int k) {
        return offset + i * stride0 + j * stride1 + k * stride2;
    }

    public long cell(int i, int j, int k, int l) {
        return offset + i * stride0 + j * stride1 + k * stride2 + l * stride3;
    }

    /** The primitive array that holds a cell. */
    public Object chunk(long cell) {
        return cell < chunkCells ? first : chunks[(int) (cell / chunkCells)];
    }

    /** Where a cell is in its chunk. */
    public int position(long cell) {
        return lead + (int) (cell < chunkCells ? cell : cell % chunkCells);
    }
}
