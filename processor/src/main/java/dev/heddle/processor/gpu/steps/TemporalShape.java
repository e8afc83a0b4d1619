package dev.heddle.processor.gpu.steps;

import dev.heddle.processor.gpu.stencil.Field;
import dev.heddle.processor.gpu.thread.Offer;
import dev.heddle.processor.gpu.thread.Scheduled;
import dev.heddle.processor.gpu.thread.Vectors;
import dev.heddle.processor.gpu.tile.Patch;
import dev.heddle.processor.gpu.tile.PatchBudget;
import dev.heddle.processor.gpu.tile.Tile;
import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.Tap;
import dev.heddle.processor.lowering.KernelCode;
import dev.heddle.processor.lowering.Offsets;
import dev.heddle.runtime.format.GpuModule;
import dev.heddle.runtime.format.GpuModule.Fusion;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The sizes of a {@code temporal} entry.
 *
 * @param patch per axis, the cells of a thread
 * @param lanes per axis, the threads of a block
 * @param fields the states in the order of the results, then the coefficients that have their rank
 */
record TemporalShape(StepBody body, List<Integer> patch, List<Integer> lanes, List<Field> fields, int levels) {
    private static final int MAX_LEVELS = 8;
    private static final int MAX_WIDTH = 4;

    /** Small blocks in two dimensions, where a row is long anyway, so that several hide each other's barriers. */
    private static final List<Integer> ROW_LANES = List.of(1, 128);

    private static final List<Integer> PLANE_LANES = List.of(1, 16, 16);

    /** For cells. Addresses and flags take about 50 more, and a thread has 255 at most. */
    private static final int MAX_REGISTERS = 104;

    /** With more, two blocks of 256 threads no longer share a multiprocessor, which then idles at each barrier. */
    private static final int REGISTERS_OF_TWO_BLOCKS = 78;

    private static final double LONE_BLOCK_SLOWDOWN = 1.4;

    private static final int MAX_INSTRUCTIONS = 1500;

    /** For a cell's share of the exchange and of its level's branch. */
    private static final int CELL_COST = 4;

    /** For a thread's loads, stores and tests in one turn. */
    private static final int TURN_COST = 100;

    /** A body of this size needs few registers of its own. */
    private static final int SMALL_BODY = 32;

    /** The threads that a multiprocessor holds if each has 128 registers. */
    private static final int RESIDENT_THREADS = 512;

    /** The estimates are rough, so an entry is kept if it is this much slower than single steps. The host decides. */
    private static final double TOLERANCE = 1.5;

    /** Builds the shape with the least estimated time for a cell's step, if any fits and is of use. */
    static Offer offer(KernelCode kernel, StepBody body, Function<TemporalShape, Scheduled> builder) {
        int rank = kernel.rank();
        if (rank != 2 && rank != 3) {
            return Offer.WRONG_RANK;
        }
        List<Array.Parameter> arrays = Stream.concat(
                        body.states().stream(),
                        kernel.forms().taps().stream()
                                .map(Tap::array)
                                .distinct()
                                .filter(array ->
                                        body.taps(array).stream().allMatch(tap -> Offsets.followsIndices(tap, rank))))
                .distinct()
                .toList();
        int width = Math.min(MAX_WIDTH, Vectors.length(arrays.stream().map(Array::type)));
        List<List<Integer>> patches =
                rank == 2 ? List.of(List.of(1, width)) : List.of(List.of(1, 2, width), List.of(1, 1, width));
        List<TemporalShape> shapes = new ArrayList<>();
        for (List<Integer> patch : patches) {
            List<Field> fields = arrays.stream()
                    .map(array -> new Field(array, body.taps(array), patch))
                    .toList();
            for (int levels = 2; levels <= MAX_LEVELS; levels++) {
                shapes.add(new TemporalShape(body, patch, rank == 2 ? ROW_LANES : PLANE_LANES, fields, levels));
            }
        }
        if (shapes.get(0).lag() <= 0) {
            return new Offer.Declined("No tap reads a neighbour that a queue of planes would serve.");
        } else if (shapes.get(0).mixesEdges()) {
            return new Offer.Declined("One array wraps along the first axis, and another has a different rule there.");
        } else if (shapes.stream().noneMatch(TemporalShape::fits)) {
            return new Offer.Declined("Two time levels take too many registers, instructions or cells of a tile.");
        }
        double singleStep =
                GpuModule.time(PatchBudget.instructions(kernel.forms()), bytes(arrays) + bytes(body.states()));
        Optional<TemporalShape> best = shapes.stream()
                .filter(shape -> shape.fits() && shape.time() < TOLERANCE * singleStep)
                .min(Comparator.comparingDouble(TemporalShape::time));
        return Offer.orDeclined(
                best.map(builder), "By estimate, the overlap of its tiles costs more than fused steps save.");
    }

    Fusion fusion() {
        return body.fusion(arrays());
    }

    int threads() {
        return lanes.stream().reduce(1, Math::multiplyExact);
    }

    int window(int axis) {
        return lanes.get(axis) * patch.get(axis);
    }

    int lag() {
        return fields.stream().mapToInt(Field::lead).max().orElseThrow();
    }

    /** For one step of one cell. Shifting a queue is one move for each register. */
    int instructions() {
        int moves =
                fields.stream().mapToInt(field -> field.keptRegisters(lag())).sum();
        return body.cost()
                + CELL_COST
                + (moves + TURN_COST / levels) / Patch.cells(patch).size();
    }

    /** The blocks that a multiprocessor should hold. Unless told, a compiler may take just too many registers for that. */
    int residentBlocks() {
        return registers() <= REGISTERS_OF_TWO_BLOCKS && body.cost() <= SMALL_BODY ? RESIDENT_THREADS / threads() : 1;
    }

    /** A queue that runs on past a periodic edge has no room for another rule's planes. */
    private boolean mixesEdges() {
        return fusion().periodic().contains(0)
                && fields.stream().anyMatch(field -> field.hasGhostPlanes() && body.reach(field.array(), 0) > 0);
    }

    private boolean fits() {
        int sharedBytes = fields.stream()
                .mapToInt(field ->
                        HaloExchange.cells(this, field) * field.array().type().bytes())
                .sum();
        return registers() <= MAX_REGISTERS
                && sharedBytes <= ResidentStencil.SHARED_BYTES
                && levels * Patch.cells(patch).size() * instructions() <= MAX_INSTRUCTIONS
                && usefulShare() > 0;
    }

    /** In instructions, for one step of one cell. */
    private double time() {
        double bytes = (bytes(arrays()) / usefulShare() + bytes(body.states())) / levels;
        boolean alone = threads() == Tile.THREADS && registers() > REGISTERS_OF_TWO_BLOCKS;
        return GpuModule.time(instructions() / usefulShare(), bytes) * (alone ? LONE_BLOCK_SLOWDOWN : 1);
    }

    private int registers() {
        return fields.stream()
                .mapToInt(field -> field.keptRegisters(field.lead())
                        + (levels - 1) * field.keptRegisters(lag())
                        + field.passingRegisters())
                .sum();
    }

    /** The share of a tile's cells that it writes. Rows start on a vector's boundary. */
    private double usefulShare() {
        List<Integer> reach = fusion().reach();
        double share = 1;
        for (int axis = 1; axis < patch.size(); axis++) {
            int unit = axis == patch.size() - 1 ? patch.get(axis) : 1;
            int halo = (levels * reach.get(axis) + unit - 1) & -unit;
            share *= Math.max(0, window(axis) - 2.0 * halo) / window(axis);
        }
        return share;
    }

    private List<Array.Parameter> arrays() {
        return fields.stream().map(Field::array).toList();
    }

    private static int bytes(List<Array.Parameter> arrays) {
        return arrays.stream().mapToInt(array -> array.type().bytes()).sum();
    }
}
