package dev.heddle.runtime.host;

import dev.heddle.runtime.format.ElementType;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * An array class that a grid can mirror, such as {@code float[][]}.
 *
 * @param cell a primitive, or a record that a {@link RecordType} describes
 */
public record ArrayType(Class<?> cell, int rank) {
    public static final int MAX_RANK = 4;

    /**
     * Takes a class apart.
     *
     * @param argument how the message names what had this class
     */
    public static ArrayType of(Class<?> type, String argument) {
        Class<?> cell = type;
        int rank = 0;
        for (; cell.isArray(); rank++) {
            cell = cell.getComponentType();
        }
        if (rank < 1 || rank > MAX_RANK || !(cell.isPrimitive() || cell.isRecord())) {
            throw new IllegalArgumentException(argument + " is a " + type.getTypeName()
                    + ", but a grid holds an array of primitives or records with 1 to " + MAX_RANK + " dimensions");
        } else if (!cell.isPrimitive()) {
            RecordType.of(cell);
        }
        return new ArrayType(cell, rank);
    }

    /** The type of the cells, unless they are primitives. */
    public Optional<RecordType> records() {
        return cell.isPrimitive() ? Optional.empty() : Optional.of(RecordType.of(cell));
    }

    /** The primitives of a cell, in order. */
    public List<ElementType> elements() {
        return cell.isPrimitive()
                ? List.of(ElementType.of(cell))
                : RecordType.of(cell).elements();
    }

    /** Checks a shape for this type, and returns its number of cells. */
    public long sizeOf(int[] shape) {
        if (shape.length != rank) {
            throw new IllegalArgumentException("shape " + Arrays.toString(shape) + " has " + shape.length
                    + " extents, but " + this + " needs " + rank);
        }
        return checkedSize(shape);
    }

    /** The number of cells in a shape, after checking that a grid can have it. */
    public static long checkedSize(int[] shape) {
        double cells = 1;
        for (int extent : shape) {
            if (extent < 0) {
                throw new IllegalArgumentException("shape " + Arrays.toString(shape) + " has a negative extent");
            }
            cells *= extent;
        }
        if (cells > 0x1p48) {
            throw new IllegalArgumentException(
                    "shape " + Arrays.toString(shape) + " is too large; the limit is 2^48 cells");
        }
        return (long) cells;
    }

    @Override
    public String toString() {
        return cell.getSimpleName() + "[]".repeat(rank);
    }
}
