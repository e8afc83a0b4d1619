package dev.heddle.runtime.launch;

import dev.heddle.runtime.backend.Backend;
import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.DeviceMemoryException;
import dev.heddle.runtime.backend.Launch;
import dev.heddle.runtime.backend.Overlap;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.format.ElementType;
import dev.heddle.runtime.format.KernelDescriptor;
import dev.heddle.runtime.format.KernelDescriptor.Kind;
import dev.heddle.runtime.format.KernelDescriptor.Result;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Turns the four ways of calling a kernel into launches that meet a backend's preconditions. */
public final class Dispatcher {
    private final Backend backend;
    private final Allocator allocator;

    public Dispatcher(Backend backend, Allocator allocator) {
        this.backend = backend;
        this.allocator = allocator;
    }

    public long[] reduce(Request request) {
        Box space = new IndexSpace(request, Outputs.NONE).box();
        if (space.isEmpty()) {
            backend.synchronize();
            return request.descriptor().results().stream()
                    .mapToLong(Result::identity)
                    .toArray();
        }
        return backend.reduce(new Launch(request.kernel(), request.arrays(), request.scalars(), List.of(), space));
    }

    /** The indices that pass a filter, in a new grid which the caller then owns. */
    public View filter(Request request) {
        Box space = new IndexSpace(request, Outputs.NONE).box();
        List<View> created = new ArrayList<>(1);
        IntFunction<View> result = length -> {
            created.add(allocator.allocate(ElementType.INT, new int[] {length}, false));
            return created.get(0);
        };
        if (space.isEmpty()) {
            backend.synchronize();
            return result.apply(0);
        }
        try {
            List<@Nullable View> none = Collections.singletonList(null);
            backend.filter(new Launch(request.kernel(), request.arrays(), request.scalars(), none, space), result);
            return created.get(0);
        } catch (RuntimeException | OutOfMemoryError e) {
            created.forEach(view -> backend.free(view.storage()));
            throw e;
        }
    }

    public void into(Request request, List<@Nullable View> views) {
        Outputs outputs = new Outputs(views, false);
        IndexSpace space = new IndexSpace(request, outputs);
        if (!space.isIndexed()) {
            requireLengths(request, outputs);
        }
        requireApart(request, outputs);
        if (request.descriptor().placing().isListed()
                && views.stream().anyMatch(Objects::isNull)
                && views.stream().anyMatch(Objects::nonNull)) {
            intoWithStandIns(request, views);
        } else if (space.box().isEmpty() || !sharesStorage(request, views)) {
            run(request, views, space);
        } else {
            runApart(request, views, space);
        }
    }

    /** An operator may need the components that are discarded, so those start as in a new grid. */
    private void intoWithStandIns(Request request, List<@Nullable View> views) {
        int[] shape = views.stream()
                .filter(Objects::nonNull)
                .findFirst()
                .orElseThrow()
                .shape();
        List<@Nullable View> all = new ArrayList<>(views);
        try {
            for (int i = 0; i < all.size(); i++) {
                if (all.get(i) == null) {
                    Result result = request.descriptor().results().get(i);
                    View standIn = allocator.allocate(result.type(), shape, false);
                    all.set(i, standIn);
                    if (!standIn.isEmpty()) {
                        backend.fill(standIn, result.identity());
                    }
                }
            }
            into(request, all);
        } finally {
            for (int i = 0; i < all.size(); i++) {
                View standIn = all.get(i);
                if (standIn != null && views.get(i) == null) {
                    backend.recycle(standIn);
                }
            }
        }
    }

    public void steps(Request request, int steps) {
        if (steps < 0) {
            throw request.refusal("the number of steps is " + steps + ", and cannot be negative");
        }
        List<@Nullable View> states = new ArrayList<>();
        for (Result result : request.descriptor().outputs()) {
            states.add(
                    result.state().isPresent()
                            ? request.arrays().get(result.state().getAsInt())
                            : null);
        }
        Outputs outputs = new Outputs(states, true);
        Box space = new IndexSpace(request, outputs).box();
        requireApart(request, outputs);
        if (steps > 0 && !space.isEmpty()) {
            stepApart(request.launch(states, space), steps);
        }
    }

    /**
     * Runs a kernel into new grids, which the caller then owns.
     *
     * @param extents of the output, if it is a histogram's or a scatter's
     */
    public List<View> create(Request request, int... extents) {
        for (int length : extents) {
            if (length < 0) {
                throw request.refusal("the length is " + length + ", and cannot be negative");
            }
        }
        IndexSpace space = new IndexSpace(request, Outputs.NONE);
        int[] shape = space.isIndexed() ? space.newShape() : extents;
        boolean covered = space.isIndexed()
                ? space.outputBox().size() == new Box(new int[shape.length], shape).size()
                : request.descriptor().kind() == Kind.HISTOGRAM;
        List<View> created = new ArrayList<>();
        try {
            for (Result result : request.descriptor().outputs()) {
                View output = allocator.allocate(result.type(), shape, !covered);
                created.add(output);
                if (request.descriptor().placing().merges() && result.identity() != 0 && !output.isEmpty()) {
                    backend.fill(output, result.identity());
                } else if (!covered && result.state().isPresent()) {
                    copyCommonCells(request.arrays().get(result.state().getAsInt()), output);
                }
            }
            run(request, created, space);
            return created;
        } catch (RuntimeException | OutOfMemoryError e) {
            created.forEach(view -> backend.free(view.storage()));
            throw e;
        }
    }

    /** The cells that a call, which was not refused, writes in one of its outputs or states. */
    public static View cellsWritten(Request request, View output) {
        IndexSpace space = new IndexSpace(request, new Outputs(List.of(output), false));
        if (!space.isIndexed()) {
            return output;
        }
        return space.outputBox().isEmpty() ? output.slice(0, 0, 0, 1) : output.slice(space.outputBox());
    }

    /** Copies each source to its target of the same shape, as if the two shared no cell. It first takes all its memory. */
    public void copy(List<View> sources, List<View> targets) {
        List<View> apart = new ArrayList<>(sources);
        List<View> snapshots = new ArrayList<>();
        try {
            for (int i = 0; i < apart.size(); i++) {
                View source = apart.get(i);
                if (changes(source, targets.get(i)) && Overlap.between(source, targets.get(i))) {
                    apart.set(i, snapshot(source));
                    snapshots.add(apart.get(i));
                }
            }
            for (int i = 0; i < apart.size(); i++) {
                if (changes(apart.get(i), targets.get(i))) {
                    backend.copy(apart.get(i), targets.get(i));
                }
            }
        } finally {
            snapshots.forEach(backend::recycle);
        }
    }

    private static boolean changes(View source, View target) {
        return !source.isEmpty() && !source.sameCells(target);
    }

    private void run(Request request, List<@Nullable View> outputs, IndexSpace space) {
        KernelDescriptor kernel = request.descriptor();
        boolean empty = space.box().isEmpty();
        if (kernel.kind() == Kind.HISTOGRAM || (empty && kernel.kind() == Kind.REDUCE)) {
            fillWithIdentity(kernel, outputs, space);
        }
        if (empty) {
            return;
        }
        // With no bins there is nothing to write, but an element can still fail.
        List<@Nullable View> written = outputs;
        if (kernel.kind().placesElements()) {
            written = new ArrayList<>(outputs);
            written.replaceAll(output -> output == null || output.isEmpty() ? null : output);
        }
        backend.run(request.launch(written, space.box()));
    }

    private void fillWithIdentity(KernelDescriptor kernel, List<@Nullable View> outputs, IndexSpace space) {
        if (space.isIndexed() && space.outputBox().isEmpty()) {
            return;
        }
        for (int result = 0; result < outputs.size(); result++) {
            View output = outputs.get(result);
            if (output != null && !output.isEmpty()) {
                backend.fill(
                        space.isIndexed() ? output.slice(space.outputBox()) : output,
                        kernel.results().get(result).identity());
            }
        }
    }

    private void copyCommonCells(View state, View output) {
        int[] common = output.shape();
        Arrays.setAll(common, axis -> Math.min(output.extent(axis), state.extent(axis)));
        Box box = new Box(new int[common.length], common);
        copy(List.of(state.slice(box)), List.of(output.slice(box)));
    }

    private View snapshot(View source) {
        View copy = allocator.allocate(source.type(), source.shape(), false);
        try {
            backend.copy(source, copy);
            return copy;
        } catch (RuntimeException | OutOfMemoryError e) {
            backend.free(copy.storage());
            throw e;
        }
    }

    private static boolean sharesStorage(Request request, List<@Nullable View> outputs) {
        for (View output : outputs) {
            for (int array = 0; output != null && array < request.arrays().size(); array++) {
                if (request.arrays().get(array).storage() == output.storage()) {
                    return true;
                }
            }
        }
        return false;
    }

    /** Runs with a stand-in for each output that the kernel would change under its own reads. */
    private void runApart(Request request, List<@Nullable View> outputs, IndexSpace space) {
        Clashes clashes = new Clashes(backend, request.launch(outputs, space.box()), 1);
        List<@Nullable View> targets = new ArrayList<>(outputs);
        List<StandIn> standIns = new ArrayList<>();
        try {
            for (int result = 0; result < outputs.size(); result++) {
                View output = outputs.get(result);
                if (output == null) {
                    continue;
                }
                Box written = space.isIndexed() ? space.outputBox() : new Box(new int[output.rank()], output.shape());
                if (request.descriptor().slicing().isPresent()
                        ? clashes.withComponents()
                        : clashes.withOutput(output, written)) {
                    StandIn standIn = StandIn.of(output, written, backend, allocator);
                    standIns.add(standIn);
                    targets.set(result, standIn.view());
                    if (request.descriptor().kind() == Kind.SCATTER) {
                        backend.copy(output, standIn.view());
                    }
                }
            }
            run(request, targets, space);
            for (int moved = 0; moved < standIns.size(); moved++) {
                StandIn standIn = standIns.get(moved);
                Runnable move = () -> backend.move(standIn.view(), standIn.output(), standIn.written());
                if (moved == 0) {
                    move.run();
                } else {
                    DeviceMemoryException.insistOn(move);
                }
            }
        } finally {
            for (StandIn standIn : standIns) {
                backend.recycle(standIn.memory());
            }
        }
    }

    /** Steps with a snapshot in place of each other array that a state would change. A state that is read whole needs one for each step. */
    private void stepApart(Launch launch, int steps) {
        Clashes clashes = new Clashes(backend, launch, steps);
        List<View> arrays = new ArrayList<>(launch.arrays());
        List<View> snapshots = new ArrayList<>();
        int whole = launch.descriptor().stateReadWhole();
        try {
            for (int array = 0; array < arrays.size(); array++) {
                if (clashes.withStates(array) || array == whole) {
                    View snapshot = snapshot(arrays.get(array));
                    snapshots.add(snapshot);
                    arrays.set(array, snapshot);
                }
            }
            backend.steps(launch.with(arrays, launch.scalars(), launch.outputs()), whole < 0 ? steps : 1);
            for (int step = 1; whole >= 0 && step < steps; step++) {
                long[] scalars = new long[launch.scalars().length];
                launch.descriptor().advance(launch.scalars(), step, scalars);
                DeviceMemoryException.insistOn(() -> {
                    backend.copy(launch.arrays().get(whole), arrays.get(whole));
                    backend.steps(launch.with(arrays, scalars, launch.outputs()), 1);
                });
            }
        } finally {
            snapshots.forEach(backend::recycle);
        }
    }

    private static void requireApart(Request request, Outputs outputs) {
        for (int second = 1; second < outputs.views().size(); second++) {
            for (int first = 0; first < second; first++) {
                View a = outputs.views().get(first);
                View b = outputs.views().get(second);
                if (a != null && b != null && Overlap.between(a, b)) {
                    throw request.refusal(outputs.name(request.descriptor(), first) + " and "
                            + outputs.name(request.descriptor(), second) + " overlap; give each its own cells");
                }
            }
        }
    }

    private static void requireLengths(Request request, Outputs outputs) {
        KernelDescriptor kernel = request.descriptor();
        int[] expected = kernel.kind() == Kind.REDUCE ? new int[] {1} : null;
        int first = -1;
        for (int result = 0; result < outputs.views().size(); result++) {
            View output = outputs.views().get(result);
            if (output != null && expected == null) {
                expected = output.shape();
                first = result;
            } else if (output != null && expected != null && !Arrays.equals(output.shape(), expected)) {
                throw request.refusal(outputs.name(kernel, result) + describe(output.shape()) + ", but "
                        + (first < 0
                                ? "a reduction over all indices writes length 1"
                                : outputs.name(kernel, first) + describe(expected)));
            }
        }
    }

    private static String describe(int[] shape) {
        return shape.length == 1 ? " has length " + shape[0] : " has shape " + Arrays.toString(shape);
    }
}
