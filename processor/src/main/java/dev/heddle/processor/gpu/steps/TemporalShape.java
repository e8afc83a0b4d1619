package dev.heddle.processor.gpu.steps;

import dev.heddle.processor.gpu.stencil.Field;
import dev.heddle.processor.gpu.thread.Offer;
import dev.heddle.processor.gpu.thread.Scheduled;
import dev.heddle.processor.gpu.thread.Vectors;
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
 * @param publishedBytes what one thread publishes for one level
 */
record TemporalShape(
        StepBody body,
        List<Integer> patch,
        List<Integer> lanes,
        List<Field> fields,
        Fusion fusion,
        int publishedBytes,
        int levels) {
    private static final int MAX_LEVELS = 8;

    /** Of a patch, along any axis. */
    static final int MAX_SIDE = 4;

    /** Small blocks in two dimensions, where a row is long anyway, so that several hide each other's barriers. */
    private static final List<Integer> ROW_LANES = List.of(1, 128);

    private static final int MIN_ROW_BLOCKS = 3;

    private static final List<Integer> PLANE_LANES = List.of(1, 16, 16);

    /** For flags, and the values within a body. */
    private static final int OTHER_REGISTERS = 68;

    /** For a field's addresses, in device memory and in shared memory. */
    private static final int FIELD_REGISTERS = 8;

    /** What a lone block loses with one register of cells to a thread. More of them hide more of its waiting. */
    private static final double LONE_BLOCK_LOSS = 3.2;

    /** Lets a queue of three planes move on by a change of names alone. */
    private static final int MAX_TURNS = 3;

    /** Of the steady loop. */
    private static final int MAX_LOOP_INSTRUCTIONS = 1800;

    private static final int MAX_INSTRUCTIONS = 1500;

    /** For a cell's share of the exchange. */
    private static final int CELL_COST = 2;

    /** For a thread's loads, stores and tests in one turn. */
    private static final int TURN_COST = 60;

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
        int width = Math.min(MAX_SIDE, Vectors.length(arrays.stream().map(Array::type)));
        List<List<Integer>> patches = rank == 2
                ? List.of(List.of(1, width))
                : List.of(List.of(1, MAX_SIDE, width), List.of(1, 2, width), List.of(1, 1, width));
        Fusion fusion = body.fusion(arrays);
        List<TemporalShape> shapes = new ArrayList<>();
        for (List<Integer> patch : patches) {
            List<Field> fields = arrays.stream()
                    .map(array -> new Field(array, body.taps(array), patch))
                    .toList();
            int published = fields.stream()
                    .mapToInt(field -> field.array().type().bytes()
                            * HaloExchange.parts(body, patch, field).stream()
                                    .mapToInt(HaloExchange.Part::cells)
                                    .sum())
                    .sum();
            for (int levels = 2; levels <= MAX_LEVELS; levels++) {
                shapes.add(new TemporalShape(
                        body, patch, rank == 2 ? ROW_LANES : PLANE_LANES, fields, fusion, published, levels));
            }
        }
        if (shapes.get(0).lag() <= 0) {
            return new Offer.Declined("No tap reads a neighbour that a queue of planes would serve.");
        } else if (shapes.get(0).mixesEdges()) {
            return new Offer.Declined("One array wraps along the first axis, and another has a different rule there.");
        }
        shapes.removeIf(shape -> !shape.fits());
        if (shapes.isEmpty()) {
            return new Offer.Declined("Two time levels take too many registers, instructions or cells of a tile.");
        }
        double singleStep =
                GpuModule.time(PatchBudget.instructions(kernel.forms()), bytes(arrays) + bytes(body.states()));
        Optional<TemporalShape> best = shapes.stream()
                .min(Comparator.comparingDouble(TemporalShape::time))
                .filter(shape -> shape.time() < TOLERANCE * singleStep);
        return Offer.orDeclined(
                best.map(builder), "By estimate, the overlap of its tiles costs more than fused steps save.");
    }

    int threads() {
        int threads = 1;
        for (int along : lanes) {
            threads *= along;
        }
        return threads;
    }

    int window(int axis) {
        return lanes.get(axis) * patch.get(axis);
    }

    int lag() {
        int lag = Integer.MIN_VALUE;
        for (Field field : fields) {
            lag = Math.max(lag, field.lead());
        }
        return lag;
    }

    /** How far a tile overlaps its neighbours. Rows start on a vector's boundary, and other tiles on a patch's. */
    int halo(int axis) {
        int unit = axis == patch.size() - 1 ? patch.get(axis) : (patch.get(axis) + 1) / 2;
        return (levels * fusion().reach().get(axis) + unit - 1) & -unit;
    }

    /** The turns in one pass of the steady loop, or 1 if a turn is too long to repeat and there is no such loop. */
    int turns() {
        int turn = levels * cells() * (body.cost() + CELL_COST) + TURN_COST;
        return Math.max(1, Math.min(MAX_TURNS, MAX_LOOP_INSTRUCTIONS / turn));
    }

    /** The planes that are on their way from device memory. One vector for each thread would leave the bus idle. */
    int planesInFlight() {
        return cells() * bytes(arrays()) <= Vectors.BYTES ? turns() : 1;
    }

    /** The levels whose halos shared memory holds at once: all of them, or else two that take turns. */
    int sharedLevels() {
        return levels % 2 == 1 || levels * sharedBytesOfLevel() <= ResidentStencil.SHARED_BYTES ? levels : 2;
    }

    /** For one step of one cell. A queue's registers are moved once in a pass, unless that renews them all. */
    int instructions() {
        int moves = fields.stream()
                .filter(field -> field.keptRegisters(lag()) >= turns() * field.planeRegisters())
                .mapToInt(field -> field.keptRegisters(lag()))
                .sum();
        return body.cost() + CELL_COST + (moves / turns() + TURN_COST / levels) / cells();
    }

    /** The blocks that a multiprocessor should hold. Unless told, a compiler may take just too many registers for that. */
    int residentBlocks() {
        return PatchBudget.residentBlocks(threads(), registers() + OTHER_REGISTERS);
    }

    /** A queue that runs on past a periodic edge has no room for another rule's planes. */
    private boolean mixesEdges() {
        return fusion().periodic().contains(0)
                && fields.stream().anyMatch(field -> field.hasGhostPlanes() && body.reach(field.array(), 0) > 0);
    }

    private boolean fits() {
        return residentBlocks() >= (threads() == Tile.THREADS ? 1 : MIN_ROW_BLOCKS)
                && sharedLevels() * sharedBytesOfLevel() <= ResidentStencil.SHARED_BYTES
                && levels * cells() * instructions() <= MAX_INSTRUCTIONS
                && usefulShare() > 0;
    }

    private int sharedBytesOfLevel() {
        return threads() * publishedBytes;
    }

    /** In instructions, for one step of one cell. */
    private double time() {
        double bytes = (bytes(arrays()) / usefulShare() + bytes(body.states())) / levels;
        boolean alone = residentBlocks() == 1;
        int own = fields.get(0).planeRegisters();
        return GpuModule.time(instructions() / usefulShare(), bytes) * (alone ? 1 + LONE_BLOCK_LOSS / own : 1);
    }

    private int registers() {
        return fields.stream()
                .mapToInt(field -> field.keptRegisters(field.lead())
                        + (levels - 1) * field.keptRegisters(lag())
                        + field.passingRegisters(planesInFlight())
                        + FIELD_REGISTERS)
                .sum();
    }

    /** The share of a tile's cells that it writes. */
    private double usefulShare() {
        double share = 1;
        for (int axis = 1; axis < patch.size(); axis++) {
            share *= Math.max(0, window(axis) - 2.0 * halo(axis)) / window(axis);
        }
        return share;
    }

    private int cells() {
        return fields.get(0).own().size();
    }

    private List<Array.Parameter> arrays() {
        return fields.stream().map(Field::array).toList();
    }

    private static int bytes(List<Array.Parameter> arrays) {
        return arrays.stream().mapToInt(array -> array.type().bytes()).sum();
    }
}
