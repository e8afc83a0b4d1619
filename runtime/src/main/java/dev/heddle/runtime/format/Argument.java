package dev.heddle.runtime.format;

/**
 * A parameter of an entry. An entry lists only those that its code uses, and the host fills in just these.
 *
 * <p>On a GPU a block works on one <i>tile</i>: a box of <i>slots</i>. Unless the entry takes a {@link Kind#SPAN}, it has
 * a power of two along each axis, and each axis has a field of bits in a slot's number. A slot is one element, or a small
 * box of them.
 *
 * @param of the position of the array, scalar or output, or else 0
 * @param axis for kinds that have one value per axis, or else 0
 */
public record Argument(Kind kind, int of, int axis) {
    /** Offsets and strides count cells. */
    public enum Kind {
        ARRAY(8),
        OUTPUT(8),
        /** The {@link FailureReport} of the first failure, whose site counts from {@link #FIRST_SITE}. */
        FAILURE(8),
        /** One {@code int} that gets the first word of {@link #FAILURE} as a reduction finishes. The host may read it in place. */
        FAILURE_COPY(8),
        /** Results that pass from block to block. Each component has its own run of 4- or 8-byte cells. */
        PARTIALS(8),
        /** {@link #LOCK_COUNT} {@code int}s, which are 0 between launches. */
        LOCKS(8),
        /** On the CPU, memory of the calling thread's own. */
        SCRATCH(8),
        /** The {@code long}s of that before its first whole cache line. */
        SCRATCH_OFFSET(8),
        /**
         * On the CPU, values for the operator: the component {@code of} the first or, with {@code axis} 1, second run. A
         * sweep has one run, with the carry of each line, which an entry reads and updates.
         */
        OPERAND(8),
        OPERAND_OFFSET(8),
        /** Between sequences of operands, and with {@code axis} 1 between the values of each. In a sweep, per index. */
        OPERAND_STRIDE(8),
        /** How many cells ahead an entry prefetches its first operand. */
        PREFETCH(8),
        ARRAY_OFFSET(8),
        ARRAY_STRIDE(8),
        OUTPUT_OFFSET(8),
        OUTPUT_STRIDE(8),
        /** The cells in each component's run of {@link #PARTIALS}; an even number. */
        PARTIALS_CAPACITY(8),
        /** The cell of each run where the partial results that this launch reads start. */
        PARTIALS_READ(8),
        /** The cell of each run where those start that it writes, or takes its carries from. */
        PARTIALS_WRITTEN(8),
        /** Per axis, the distance between bricks. */
        BRICK_STRIDE(8),
        WIDE_SCALAR(8),
        /** A scalar of up to four bytes, widened. */
        SCALAR(4),
        ARRAY_EXTENT(4),
        /** 0 if the output is discarded. */
        OUTPUT_KEPT(4),
        FIRST_SITE(4),
        /** Added to the block's number, since a device caps the blocks of one launch. */
        FIRST_BLOCK(4),
        /** Per axis, the index at which the first tile starts. */
        LOWER(4),
        /** Per axis, the number of elements from there. */
        EXTENT(4),
        /** How many of the first elements of each row only pad it to a vector's boundary. */
        SKIPPED(4),
        /** Per axis, the number of tiles. */
        TILES(4),
        /** Per axis, the slots of a tile, in entries whose tiles need not be powers of two. */
        SPAN(4),
        /** Per axis, the {@linkplain #reciprocal reciprocal} of how many threads apart its neighbouring slots are. */
        STEP_RECIPROCAL(4),
        /** The same for that many threads times the {@link #SPAN}. */
        PERIOD_RECIPROCAL(4),
        /** How many of a block's first threads or slots have work. */
        ACTIVE(4),
        /** Per axis, the width of its field in a slot's number. */
        TILE_BITS(4),
        /** Per axis, where its field starts when slots are numbered as they lie in memory. */
        LOAD_SHIFT(4),
        /** Per axis, where its field starts when slots are numbered as they are combined. */
        FOLD_SHIFT(4),
        /** Per axis, {@link #TILE_BITS} if this launch folds it, or else 0. */
        FOLDED_BITS(4),
        /** The sum of {@link #FOLDED_BITS}: a run of 2 to this power slots is one segment. */
        DEPTH(4),
        /** Per axis, the number of segments. */
        SEGMENTS(4),
        /** Per axis, the extent of the box that the blocks' totals form. */
        TOTALS(4),
        /** A block that takes several tiles starts at its own number and steps by this. */
        TILE_STEP(4),
        TILE_COUNT(4),
        /** A {@link Source}. */
        SOURCE(4),
        /** A {@link Mode}. */
        MODE(4),
        /** Vectors of the arrays may be loaded up to this index of the last axis; 0 if they are not aligned. */
        VECTOR_END(4),
        /** 1 if vectors of the outputs are aligned. */
        VECTOR_STORES(4),
        /** 1 if a carried scan or a sweep continues an earlier one, whose last values then come first in {@link #PARTIALS}. */
        CONTINUES(4),
        /** The first coordinate that names row 0 of a listed scatter's outputs. */
        FIRST_ROW(4),
        /** Per axis, the extent of those. */
        OUTPUT_EXTENT(4),
        FIRST_BIN(4),
        BINS(4),
        /** The bins are kept in 2 to this power copies, so that fewer threads meet at one. */
        COPY_BITS(4),
        /** Per axis, the first index of the index space, where tiles cover more than that. */
        SPACE_LOWER(4),
        SPACE_EXTENT(4),
        /** The steps that one launch takes. */
        STEPS(4),
        /** Per axis, the cells that a window holds. A window is a tile that overlaps its neighbours. */
        WINDOW(4),
        /** Per axis, the distance between windows. */
        WINDOW_STRIDE(4),
        /** Per axis, where the first window starts. */
        FIRST_ORIGIN(4),
        /** Per axis, where the cells end that the first window writes. */
        FIRST_END(4),
        /** Per axis, where the last window starts. */
        LAST_ORIGIN(4),
        /** Per axis, where the cells start that the last window writes. */
        LAST_FROM(4),
        /** 1 if the states that are read are bricks. */
        BRICKS_READ(4),
        /** 1 if those that are written are. */
        BRICKS_WRITTEN(4),
        /** 1 if stores should bypass the caches. */
        STREAMS(4),
        /** How many cells after each row of the outputs belong to no element, and may be overwritten. */
        PADDING(4);

        private final int bytes;

        Kind(int bytes) {
            this.bytes = bytes;
        }

        public int bytes() {
            return bytes;
        }
    }

    /** Where a tile's values come from. */
    public enum Source {
        /** The interior body, on taps that are loaded a patch at a time. */
        PATCHES(0),
        /** The general body, one element a slot. */
        ELEMENTS(1),
        /** An earlier launch, one value a slot. */
        PARTIALS(2);

        private final int code;

        Source(int code) {
            this.code = code;
        }

        public int code() {
            return code;
        }
    }

    /** What a launch does with its tiles. */
    public enum Mode {
        /** Writes the outputs, needing nothing from other tiles. */
        FINAL(0),
        /** Writes each segment's total to the partial results. */
        TOTALS(1),
        /** Merges each segment's total into the outputs atomically. */
        MERGE(2),
        /** Scans, continuing from the scanned totals of the tiles. */
        CARRIED(3),
        /** Scans, continuing from what earlier blocks of the same launch publish. */
        LOOK_BACK(4),
        /** Gathers bins in shared memory before merging them into the outputs. */
        SHARED_BINS(5),
        /** Folds the totals of all blocks, each of which has one, and writes the outputs. */
        FINISH(6);

        private final int code;

        Mode(int code) {
            this.code = code;
        }

        public int code() {
            return code;
        }
    }

    public static final int LOCK_COUNT = 1 << 16;

    public static final int RECIPROCAL_BITS = 20;

    /** What a thread's number is multiplied by, before a shift by {@link #RECIPROCAL_BITS}, to divide it. */
    public static int reciprocal(int divisor) {
        return ((1 << RECIPROCAL_BITS) - 1) / divisor + 1;
    }
}
