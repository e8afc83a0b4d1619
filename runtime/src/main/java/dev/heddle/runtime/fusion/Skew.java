package dev.heddle.runtime.fusion;

import dev.heddle.runtime.backend.Storage;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * How far each call of a chain must lag behind those before it along one axis.
 *
 * <p>Each call has an index that stands for the axis, or else is one element there. An element has two <i>positions</i>: its
 * index plus the call's {@link #down}, which is no less than that of any element that it depends on, and its index plus
 * {@link #up}, which is no greater. So the elements below some down position may run before all others, and so may those from some
 * up position on. Any choice of indices is right. One that lines the calls up with their grids keeps the two positions close.
 */
public final class Skew {
    /** The rows of a storage that element {@code j} touches: from {@code j + least} to {@code j + most}. */
    public record Rows(long least, long most) {}

    /** Which axis of a storage stands for this one, or {@link Reach#NONE}, and the position of its row 0. */
    private record Frame(int axis, long origin) {}

    /** Over the earlier calls that read a storage, or that write it: the position at which each has left or reached its row 0. */
    private static final class Frontier {
        long left = Long.MIN_VALUE / 2;
        long reached = Long.MAX_VALUE / 2;
    }

    /** A call with fewer elements than this part of the largest is placed by the others. */
    private static final int SMALL_SHARE = 8;

    private final List<Footing> calls;
    private final Set<Storage> contested;
    private final boolean inCopies;
    private final IdentityHashMap<Storage, Frame> frames = new IdentityHashMap<>();
    private final boolean[] placed;
    private final int[] indices;

    /** What both positions would add if the call depended on nothing. */
    private final long[] bases;

    private final long[] downs;
    private final long[] ups;
    private final @Nullable Access[] binding;

    /**
     * Lines the calls up.
     *
     * @param preferred for each call, the index to take where no other call decides that
     */
    public Skew(List<Footing> calls, Set<Storage> contested, IntUnaryOperator preferred) {
        this(calls, contested, preferred, false);
    }

    /**
     * The same with a choice.
     *
     * @param inCopies whether elements that run apart have copies of the grids, so that a write need not wait for earlier reads
     */
    public Skew(List<Footing> calls, Set<Storage> contested, IntUnaryOperator preferred, boolean inCopies) {
        this.inCopies = inCopies;
        this.calls = calls;
        this.contested = contested;
        placed = new boolean[calls.size()];
        indices = new int[calls.size()];
        bases = new long[calls.size()];
        long largest =
                calls.stream().mapToLong(call -> call.space().size()).max().orElseThrow();
        for (int call = 0; call < calls.size(); call++) {
            int index = preferred.applyAsInt(call);
            if (!placed[call]
                    && !isSmall(calls.get(call), largest)
                    && calls.get(call).mayCut(index)) {
                place(call, index, -calls.get(call).space().lower(index));
                placeThoseThatFollow();
            }
        }
        for (int call = 0; call < calls.size(); call++) {
            placeWhole(call);
        }
        downs = bases.clone();
        ups = bases.clone();
        binding = new Access[calls.size()];
        order();
    }

    public static boolean isSmall(Footing call, long largest) {
        return call.space().size() < largest / SMALL_SHARE;
    }

    /** The call's index along the axis, or {@link Reach#NONE} if it counts as the one element 0. */
    public int index(int call) {
        return indices[call];
    }

    public long from(int call) {
        return indices[call] == Reach.NONE ? 0 : calls.get(call).space().lower(indices[call]);
    }

    public long to(int call) {
        return indices[call] == Reach.NONE ? 1 : calls.get(call).space().upper(indices[call]);
    }

    public long down(int call) {
        return downs[call];
    }

    public long up(int call) {
        return ups[call];
    }

    /** How far the call runs behind where it would by itself. */
    public long lag(int call) {
        return downs[call] - bases[call];
    }

    /** The access that moves the call's positions furthest, if any does. */
    public Optional<Access> binding(int call) {
        return Optional.ofNullable(binding[call]);
    }

    /** The axis of a contested storage that stands for this one, or {@link Reach#NONE}. */
    public int axis(Storage storage) {
        return Objects.requireNonNull(frames.get(storage)).axis();
    }

    /** For an access to a contested storage. One that does not follow the call's index counts as made by all its elements. */
    public Rows rows(int call, Access access) {
        int axis = axis(access.storage());
        Reach reach = axis == Reach.NONE ? Reach.fixed(0, 0) : access.axes().get(axis);
        return follows(call, reach)
                ? new Rows(reach.least(), reach.most())
                : new Rows(reach.first() - (to(call) - 1), reach.last() - from(call));
    }

    /**
     * The elements whose up position is at least the seam's {@code lowEnd}, and whose down position is below its {@code
     * highStart}, neither cross an edge that wraps nor touch a row that is read across one. Empty if there is no such edge.
     */
    public Optional<Reach.Seam> seam(int count) {
        IdentityHashMap<Storage, Reach.Seam> seams = new IdentityHashMap<>();
        for (int call = 0; call < count; call++) {
            for (Access access : ordering(call)) {
                int axis = axis(access.storage());
                Reach reach = axis == Reach.NONE ? null : access.axes().get(axis);
                if (reach != null && reach.seam() != null && follows(call, reach)) {
                    seams.merge(access.storage(), reach.seam(), Skew::within);
                }
            }
        }
        Optional<Reach.Seam> all = Optional.empty();
        for (int call = 0; call < count && !seams.isEmpty(); call++) {
            for (Access access : ordering(call)) {
                Reach.Seam seam = seams.get(access.storage());
                if (seam != null) {
                    Rows rows = rows(call, access);
                    Reach.Seam own = new Reach.Seam(
                            seam.lowEnd() - rows.least() + ups[call], seam.highStart() - rows.most() + downs[call]);
                    all = Optional.of(within(all.orElse(own), own));
                }
            }
        }
        return all;
    }

    private static Reach.Seam within(Reach.Seam one, Reach.Seam other) {
        return new Reach.Seam(Math.max(one.lowEnd(), other.lowEnd()), Math.min(one.highStart(), other.highStart()));
    }

    private boolean follows(int call, Reach reach) {
        return indices[call] != Reach.NONE && reach.index() == indices[call];
    }

    private List<Access> ordering(int call) {
        return calls.get(call).accesses().stream()
                .filter(access -> contested.contains(access.storage()))
                .toList();
    }

    private void place(int call, int index, long base) {
        placed[call] = true;
        indices[call] = index;
        bases[call] = base;
        for (Access access : ordering(call)) {
            for (int axis = 0; axis < access.axes().size(); axis++) {
                Reach reach = access.axes().get(axis);
                if (follows(call, reach)) {
                    frames.putIfAbsent(access.storage(), new Frame(axis, base - middle(reach.least(), reach.most())));
                }
            }
        }
    }

    /** Those whose subscripts follow an index along an axis that is placed. */
    private void placeThoseThatFollow() {
        for (int known = -1; known < frames.size(); ) {
            known = frames.size();
            for (int call = 0; call < calls.size(); call++) {
                for (int i = 0; !placed[call] && i < calls.get(call).accesses().size(); i++) {
                    Access access = calls.get(call).accesses().get(i);
                    Frame frame = frames.get(access.storage());
                    Reach reach = frame == null ? null : access.axes().get(frame.axis());
                    if (frame != null && reach != null && calls.get(call).mayCut(reach.index())) {
                        place(call, reach.index(), frame.origin() + middle(reach.least(), reach.most()));
                    }
                }
            }
        }
    }

    /** A call that has no index lies at the rows that it touches, and a storage that has no axis where it is first used. */
    private void placeWhole(int call) {
        if (!placed[call]) {
            indices[call] = Reach.NONE;
            for (Access access : ordering(call)) {
                Frame frame = frames.get(access.storage());
                if (frame != null) {
                    Rows rows = rows(call, access);
                    bases[call] = frame.origin() + middle(rows.least(), rows.most());
                }
            }
        }
        for (Access access : ordering(call)) {
            frames.putIfAbsent(access.storage(), new Frame(Reach.NONE, bases[call] + from(call)));
        }
    }

    private void order() {
        IdentityHashMap<Storage, Frontier> reads = new IdentityHashMap<>();
        IdentityHashMap<Storage, Frontier> writes = new IdentityHashMap<>();
        for (int call = 0; call < calls.size(); call++) {
            List<Access> accesses = ordering(call);
            for (Access access : accesses) {
                follow(call, access, writes.get(access.storage()));
                follow(call, access, access.writes() && !inCopies ? reads.get(access.storage()) : null);
            }
            for (Access access : accesses) {
                Rows rows = rows(call, access);
                Frontier frontier =
                        (access.writes() ? writes : reads).computeIfAbsent(access.storage(), first -> new Frontier());
                frontier.left = Math.max(frontier.left, downs[call] - rows.least());
                frontier.reached = Math.min(frontier.reached, ups[call] - rows.most());
            }
        }
    }

    private void follow(int call, Access access, @Nullable Frontier earlier) {
        if (earlier != null) {
            Rows rows = rows(call, access);
            long spread = downs[call] - ups[call];
            downs[call] = Math.max(downs[call], earlier.left + rows.most());
            ups[call] = Math.min(ups[call], earlier.reached + rows.least());
            binding[call] = downs[call] - ups[call] > spread ? access : binding[call];
        }
    }

    private static long middle(long least, long most) {
        return (least + most) / 2;
    }
}
