package dev.heddle.runtime.cpu.chain;

import dev.heddle.runtime.backend.Storage;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.cpu.machine.Runs;
import dev.heddle.runtime.cpu.storage.HeapStorage;
import dev.heddle.runtime.cpu.storage.HeapView;
import dev.heddle.runtime.fusion.Access;
import dev.heddle.runtime.fusion.Reach;
import dev.heddle.runtime.fusion.Skew;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The rows of a temporary that one thread's wavefront needs. A kernel's code wants rows evenly spaced, so the ring is a window
 * that slides: when the wavefront comes to its end, the rows that are still needed move to its start.
 */
final class Ring {
    /** A gang of rows, or of lanes down a column, may load this many rows past its box. */
    private static final int SLACK_ROWS = 4;

    private static final int SLACK_CELLS = 256;

    /** How many rows are written between two slides, for each that one moves. */
    private static final int WRITTEN_PER_MOVED = 4;

    /**
     * Where a chain touches a temporary. All are distances in rows from a position.
     *
     * @param behind with {@code ahead}, the first and last row that the elements with a down position touch
     * @param wedgeEnd after the last row that the wedge around a position touches
     * @param writtenBelow after the last row that the elements below a down position write
     * @param writtenFrom the first row that those from an up position on write
     */
    record Shape(HeapStorage whole, long behind, long ahead, long wedgeEnd, long writtenBelow, long writtenFrom) {}

    final Shape shape;
    private final HeapStorage window;
    private final HeapView cells;
    private final long rowCells;
    private final int slack;
    private final int rows;

    /** The row that comes after the slack. */
    private long first;

    /** Room for so many rows besides those that one position touches. */
    private Ring(Shape shape, long more, RingPool pool) {
        int[] extents = shape.whole.shape();
        this.shape = shape;
        this.rowCells = shape.whole.size() / extents[0];
        this.slack = (int) (SLACK_ROWS + SLACK_CELLS / rowCells);
        this.rows = Math.toIntExact(shape.ahead - shape.behind + more);
        extents[0] = rows + 2 * slack;
        this.window = pool.take(shape.whole.type(), extents);
        this.cells = new HeapView(View.dense(window, extents));
    }

    /** The temporaries of a chain that can be rings: it has all their uses, and those follow its sweep along their first axis. */
    static List<Shape> shapes(Renaming renaming, int start, int count, Set<Storage> contested, Skew sweep) {
        Map<HeapStorage, Boolean> isInside = new LinkedHashMap<>();
        for (Renaming.Life life : renaming.lives) {
            if (life.storage.isDeferred() && life.first < start + count && (!life.closed || life.last >= start)) {
                boolean needsZeros = life.startsAsZeros && !overwrites(renaming.links.get(life.first), life.storage);
                isInside.merge(
                        life.storage,
                        life.closed && life.first >= start && life.last < start + count && !needsZeros,
                        Boolean::logicalAnd);
            }
        }
        return isInside.keySet().stream()
                .filter(storage -> isInside.getOrDefault(storage, false)
                        && contested.contains(storage)
                        && sweep.axis(storage) == 0)
                .flatMap(storage -> shape(storage, renaming.links.subList(start, start + count), sweep).stream())
                .toList();
    }

    private static boolean overwrites(Link link, HeapStorage storage) {
        List<Access> accesses = link.footing().accesses().stream()
                .filter(access -> access.storage().equals(storage))
                .toList();
        return accesses.size() == 1
                && accesses.get(0).writes()
                && accesses.get(0).axes().stream().allMatch(axis -> axis.index() != Reach.NONE)
                && accesses.get(0).bytes()
                        == (double) storage.size() * storage.type().bytes();
    }

    private static Optional<Shape> shape(HeapStorage storage, List<Link> links, Skew sweep) {
        Shape shape = new Shape(storage, Zone.FAR, -Zone.FAR, -Zone.FAR, -Zone.FAR, Zone.FAR);
        for (int call = 0; call < links.size(); call++) {
            for (Access access : links.get(call).footing().accesses()) {
                if (access.storage().equals(storage)) {
                    Skew.Rows rows = sweep.rows(call, access);
                    if (!access.isTight() || (access.writes() && rows.least() != rows.most())) {
                        return Optional.empty();
                    }
                    shape = new Shape(
                            storage,
                            Math.min(shape.behind, rows.least() - sweep.down(call)),
                            Math.max(shape.ahead, rows.most() - sweep.down(call)),
                            Math.max(shape.wedgeEnd, rows.most() - sweep.up(call)),
                            Math.max(shape.writtenBelow, access.writes() ? rows.most() - sweep.down(call) : -Zone.FAR),
                            Math.min(shape.writtenFrom, access.writes() ? rows.least() - sweep.up(call) : Zone.FAR));
                }
            }
        }
        return Optional.of(shape).filter(found -> found.writtenFrom < Zone.FAR);
    }

    /** The ring for a sweep in tiles of some height. The fewer rows a slide has to move, the smaller it can be. */
    static Ring sliding(Shape shape, int height, RingPool pool) {
        long tiles = Runs.divideUp(WRITTEN_PER_MOVED * Math.max(0, shape.writtenBelow - shape.behind), height);
        return new Ring(shape, Math.max(1, tiles) * height, pool);
    }

    /** The ring for the wedge around a position. */
    static Ring around(Shape shape, long position, RingPool pool) {
        Ring ring = new Ring(shape, shape.wedgeEnd - shape.ahead + 1, pool);
        ring.startAt(position);
        return ring;
    }

    /** A view of the temporary, of which only the rows in the window may be touched. */
    View of(View view) {
        return view.at(window, view.offset() - (first - slack) * rowCells);
    }

    /** Goes to a position, and gives how far the cells of its views have moved. */
    long startAt(long position) {
        long next = position + shape.behind;
        long moved = (place(first + 1) - place(first)) * (first - next);
        first = next;
        return moved;
    }

    /** Whether it has the rows for all positions below this one. */
    boolean reaches(long position) {
        return position + shape.ahead <= first + rows;
    }

    /** As {@link #startAt}, with the rows that were written before. */
    long slideTo(long position) {
        long next = position + shape.behind;
        copy(next, position + shape.writtenBelow, this, next - first);
        return startAt(position);
    }

    HeapStorage window() {
        return window;
    }

    /** Hands a wedge those of some rows that both have. */
    void export(long from, long to, Ring wedge) {
        copy(
                Math.max(from, Math.max(first, wedge.first)),
                Math.min(to, Math.min(first + rows, wedge.first + wedge.rows)),
                wedge,
                0);
    }

    /** Rows are padded alike in all windows of a temporary, so they move as one run. */
    private void copy(long from, long to, Ring target, long rowsBack) {
        if (from < to) {
            System.arraycopy(
                    cells.gather().nearChunk(),
                    place(from),
                    target.cells.gather().nearChunk(),
                    target.place(from - rowsBack),
                    place(to) - place(from));
        }
    }

    private int place(long row) {
        return cells.gather().position((row - first + slack) * cells.view().stride(0));
    }
}
