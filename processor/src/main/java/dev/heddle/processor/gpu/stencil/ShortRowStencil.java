package dev.heddle.processor.gpu.stencil;

import static dev.heddle.processor.ir.Exprs.add;
import static dev.heddle.processor.ir.Exprs.and;
import static dev.heddle.processor.ir.Exprs.cast;
import static dev.heddle.processor.ir.Exprs.max;
import static dev.heddle.processor.ir.Exprs.min;
import static dev.heddle.processor.lowering.Loops.THREAD;
import static dev.heddle.processor.lowering.Loops.ZERO;
import static dev.heddle.processor.lowering.Loops.assignAll;
import static dev.heddle.processor.lowering.Loops.barrier;
import static dev.heddle.processor.lowering.Loops.forBlock;
import static dev.heddle.processor.lowering.Loops.joined;
import static dev.heddle.processor.lowering.Loops.loadAs;
import static dev.heddle.processor.lowering.Loops.loadCell;
import static dev.heddle.processor.lowering.Loops.log2;
import static dev.heddle.processor.lowering.Loops.minus;
import static dev.heddle.processor.lowering.Loops.mutables;
import static dev.heddle.processor.lowering.Loops.plus;
import static dev.heddle.processor.lowering.Loops.quotient;
import static dev.heddle.processor.lowering.Loops.shiftedDown;
import static dev.heddle.processor.lowering.Loops.storeCell;
import static dev.heddle.processor.lowering.Loops.times;
import static dev.heddle.processor.lowering.Loops.wide;
import static dev.heddle.processor.lowering.Loops.within;

import dev.heddle.annotations.Edge;
import dev.heddle.processor.gpu.thread.Offer;
import dev.heddle.processor.gpu.thread.Scheduled;
import dev.heddle.processor.gpu.tile.CellLayout;
import dev.heddle.processor.gpu.tile.Patch;
import dev.heddle.processor.gpu.tile.PatchBudget;
import dev.heddle.processor.gpu.tile.PatchStores;
import dev.heddle.processor.gpu.tile.PatchTaps;
import dev.heddle.processor.gpu.tile.Tile;
import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.KernelForms;
import dev.heddle.processor.ir.Tap;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.ir.loop.Memory;
import dev.heddle.processor.lowering.Boundaries;
import dev.heddle.processor.lowering.KernelCode;
import dev.heddle.processor.lowering.Offsets;
import dev.heddle.processor.lowering.Parameters;
import dev.heddle.processor.lowering.Words;
import dev.heddle.runtime.format.Argument.Kind;
import dev.heddle.runtime.format.GpuModule;
import dev.heddle.runtime.format.GpuModule.Schedule;
import dev.heddle.runtime.format.GpuModule.Size;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The schedule {@code short-rows}, for a last axis of a few cells, such as the channels of a pixel. The last two axes are
 * taken as one <i>line</i>, and a block's threads are neighbours along it whatever the number of channels. Each computes a
 * column of elements along the axis before those.
 *
 * <p>An array that is read at other pixels is first copied to shared memory, by aligned words. The host sees to it that the
 * lines of such an array are dense, and as wide in channels as the index space.
 */
public final class ShortRowStencil {
    private static final int THREADS = Tile.THREADS;
    private static final int MAX_ROWS = 8;

    /** Half of what OpenCL promises, so that many blocks share a multiprocessor. */
    private static final int SHARED_BYTES = 16 * 1024;

    /**
     * One line of an array.
     *
     * @param start its first cell in the array
     * @param skew the cells by which the copy starts early, so as to start with a whole word
     */
    private record Line(Memory copy, Expr start, Expr skew) {}

    private final Builder code = new Builder();
    private final KernelCode kernel;
    private final Parameters parameters;
    private final int pixelAxis;
    private final int channelAxis;
    private final List<Integer> size;
    private final Set<Tap> taps;

    /** For each array that is copied, how many pixels its taps reach. */
    private final Map<Array.Parameter, Integer> reaches = new LinkedHashMap<>();

    /** By the tap that reads it at the element's own pixel. */
    private final Map<Tap, Line> lines = new LinkedHashMap<>();

    private ShortRowStencil(KernelCode kernel, int rows) {
        this.kernel = kernel;
        this.parameters = kernel.parameters();
        this.channelAxis = kernel.rank() - 1;
        this.pixelAxis = channelAxis - 1;
        this.size = Offsets.with(Collections.nCopies(kernel.rank(), 1), pixelAxis - 1, rows);
        this.taps = PatchTaps.shifted(kernel.forms().taps(), size);
        taps.stream()
                .filter(tap -> Offsets.followsIndices(tap, kernel.rank()) && pixel(tap) != 0)
                .forEach(tap -> reaches.merge(tap.array(), Math.abs(pixel(tap)), Math::max));
    }

    public static Offer build(KernelCode kernel) {
        KernelForms forms = kernel.forms();
        if (kernel.rank() < 3 || forms.taps().isEmpty()) {
            return new Offer.Declined("It needs three or four indices, and a read at constant offsets from them.");
        } else if (forms.taps().stream().anyMatch(tap -> last(Offsets.of(tap)) != 0)) {
            return new Offer.Declined(
                    "A tap reads a neighbour along the last axis, which is then not one of channels.");
        }
        for (int rows = MAX_ROWS; rows >= 1; rows /= 2) {
            ShortRowStencil stencil = new ShortRowStencil(kernel, rows);
            if (PatchStencil.allowsCode(kernel, rows)
                    && stencil.sharedBytes() <= SHARED_BYTES
                    && (rows == 1
                            || PatchBudget.allowsValues(
                                    forms, stencil.size, 1, kernel.parameters().outputTypes()))) {
                return stencil.build();
            }
        }
        return new Offer.Declined(
                PatchStencil.allowsCode(kernel, 1)
                        ? "The lines that a block would read do not fit in shared memory."
                        : PatchBudget.BODY_TOO_LARGE);
    }

    private Scheduled build() {
        Tile tile = new Tile(code, parameters, parameters.block(), List.of());
        Expr channels = parameters.get(Kind.EXTENT, channelAxis);
        Expr first = code.let("first", minus(times(tile.position(pixelAxis), THREADS), parameters.get(Kind.SKIPPED)));
        Expr origin = code.let("origin", plus(times(parameters.get(Kind.LOWER, pixelAxis), channels), first));
        List<Expr> offsets = new ArrayList<>();
        for (int axis = 0; axis < pixelAxis; axis++) {
            offsets.add(code.let(parameters.indexName(axis) + " offset", times(tile.position(axis), size.get(axis))));
        }
        for (Array.Parameter array : reaches.keySet()) {
            copy(array, parameters.indices(joined(offsets, List.of(ZERO, ZERO))), origin);
        }
        if (!reaches.isEmpty()) {
            barrier(code);
        }
        Expr cell = code.let("cell", plus(first, THREAD));
        code.when(within(cell, times(parameters.get(Kind.EXTENT, pixelAxis), channels)), () -> {
            Expr pixel = code.let("pixel", quotient(cell, channels));
            List<Expr> own = joined(offsets, List.of(pixel, code.let("channel", minus(cell, times(pixel, channels)))));
            compute(Patch.at(code, parameters, own, own, size, ZERO), origin);
        });
        return new Scheduled(
                Schedule.SHORT_ROWS, Map.of(Size.RESIDENT_BLOCKS, 1, Size.THREADS, THREADS), size, code.statements());
    }

    /** Copies the words that hold the block's cells of each line, and those within reach of them. */
    private void copy(Array.Parameter array, List<Expr> indices, Expr origin) {
        int perWord = perWord(array);
        Type word = perWord > 1 ? Type.INT : array.type();
        Expr from = code.let("from", minus(origin, halo(array)));
        List<Line> own = new ArrayList<>();
        for (Tap tap : linesOf(array)) {
            Expr start = code.let(array.name() + " line", start(tap, indices));
            Expr skew = and(add(cast(Type.INT, start), from), Const.of(perWord - 1));
            own.add(new Line(
                    Memory.sharedAligned(array.name() + " copy", array.type(), words(array) * perWord),
                    start,
                    code.share("skew", skew)));
            lines.put(tap, own.get(own.size() - 1));
        }
        Expr cells = plus(times(halo(array), 2), THREADS + 2 * (perWord - 1));
        Expr last = plus(times(parameters.extent(array, pixelAxis), parameters.get(Kind.EXTENT, channelAxis)), -1);
        forBlock(code, "word", shiftedDown(cells, Const.of(log2(perWord))), THREADS, number -> {
            Expr position = code.let("position", wide(min(max(plus(from, times(number, perWord)), ZERO), last)));
            List<Var> loaded = own.stream()
                    .map(line -> loadAs(
                            code, word, parameters.cells(array), and(plus(line.start(), position), Const.of((long)
                                    -perWord))))
                    .toList();
            for (int i = 0; i < own.size(); i++) {
                storeCell(code, own.get(i).copy(), times(number, perWord), loaded.get(i));
            }
        });
    }

    private Expr start(Tap tap, List<Expr> indices) {
        return parameters.cell(
                tap.array(),
                IntStream.range(0, pixelAxis)
                        .mapToObj(axis -> resolved(tap, axis, indices.get(axis)))
                        .toList());
    }

    private void compute(Patch patch, Expr origin) {
        CellLayout layout = new CellLayout(parameters);
        Set<Tap> direct = new LinkedHashSet<>(taps);
        direct.removeIf(this::isCopied);
        PatchTaps values = new PatchTaps(code, kernel, patch, direct, layout);
        PatchTaps.load(List.of(values), Const.FALSE);
        taps.stream()
                .filter(this::isCopied)
                .collect(Collectors.groupingBy(
                        tap -> List.of(tap.array(), pixel(tap)), LinkedHashMap::new, Collectors.toList()))
                .values()
                .forEach(column -> {
                    List<Expr> cells = read(column, patch, origin);
                    IntStream.range(0, column.size()).forEach(i -> values.provide(column.get(i), cells.get(i)));
                });
        Map<List<Integer>, List<Expr>> results = new HashMap<>();
        patch.cells().forEach(cell -> results.put(cell, values.element(cell)));
        PatchStores.store(code, layout, patch, results, Const.FALSE);
    }

    /** The cells of taps at one pixel of one array. Only a pixel that wraps lies outside the copy. */
    private List<Expr> read(List<Tap> column, Patch patch, Expr origin) {
        Tap first = column.get(0);
        Array.Parameter array = first.array();
        Expr pixel = resolved(first, pixelAxis, patch.origin().get(pixelAxis));
        Expr channels = parameters.get(Kind.EXTENT, channelAxis);
        Expr position =
                code.let("position", plus(times(pixel, channels), patch.origin().get(channelAxis)));
        Expr place = code.let("place", plus(minus(position, origin), halo(array)));
        Supplier<List<Expr>> copied = () -> column.stream()
                .map(tap ->
                        loadCell(code, line(tap).copy(), plus(place, line(tap).skew())))
                .map(cell -> Words.fromCell(array.type(), cell))
                .toList();
        if (!array.edges().get(pixelAxis).areBoth(Edge.WRAP) || pixel(first) == 0) {
            return copied.get();
        }
        List<Var> cells = mutables(code, array.name(), Collections.nCopies(column.size(), Const.zero(array.type())));
        Supplier<List<Expr>> loaded = () -> column.stream()
                .map(tap ->
                        loadCell(code, parameters.cells(array), plus(line(tap).start(), wide(position))))
                .map(cell -> Words.fromCell(array.type(), cell))
                .toList();
        code.when(
                within(place, plus(times(halo(array), 2), THREADS)),
                () -> assignAll(code, cells, copied.get()),
                () -> assignAll(code, cells, loaded.get()));
        return List.copyOf(cells);
    }

    private Expr resolved(Tap tap, int axis, Expr index) {
        return Boundaries.beside(
                tap.array().edges().get(axis), index, Offsets.of(tap).get(axis), parameters.extent(tap.array(), axis));
    }

    private Line line(Tap tap) {
        return Objects.requireNonNull(lines.get(atOwnPixel(tap)));
    }

    private List<Tap> linesOf(Array.Parameter array) {
        return taps.stream()
                .filter(tap -> tap.array().equals(array) && isCopied(tap))
                .map(this::atOwnPixel)
                .distinct()
                .toList();
    }

    private Tap atOwnPixel(Tap tap) {
        return Offsets.tap(tap.array(), Offsets.with(Offsets.of(tap), pixelAxis, 0));
    }

    private boolean isCopied(Tap tap) {
        return reaches.containsKey(tap.array()) && Offsets.followsIndices(tap, kernel.rank());
    }

    /** In cells, on each side. */
    private Expr halo(Array.Parameter array) {
        return times(parameters.get(Kind.EXTENT, channelAxis), Objects.requireNonNull(reaches.get(array)));
    }

    /** Of the copy of one line, at most. */
    private int words(Array.Parameter array) {
        return (THREADS + 2 * GpuModule.MAX_CHANNELS * Objects.requireNonNull(reaches.get(array))) / perWord(array) + 1;
    }

    private int sharedBytes() {
        return reaches.keySet().stream()
                .mapToInt(array -> linesOf(array).size()
                        * words(array)
                        * Words.type(array.type()).bytes())
                .sum();
    }

    private int pixel(Tap tap) {
        return Offsets.of(tap).get(pixelAxis);
    }

    private static int perWord(Array.Parameter array) {
        return Math.max(1, Integer.BYTES / array.type().bytes());
    }

    private static int last(List<Integer> offsets) {
        return offsets.get(offsets.size() - 1);
    }
}
