package dev.heddle.it.build;

import static dev.heddle.it.build.SassRegisters.ALL;
import static dev.heddle.it.build.SassRegisters.LANES;

import dev.heddle.it.build.SassArithmetic.Write;
import dev.heddle.it.build.SassInstruction.Kind;
import dev.heddle.it.build.SassInstruction.Operand;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;

/**
 * Follows a warp through an entry's machine code, and counts what it issues. Lanes that part at a branch run in turn,
 * and meet again where the code says so. No memory is modelled, so branches must depend on the arguments alone.
 */
final class SassFunction {
    private static final int BARRIERS = 16;
    private static final int MAX_SOURCES = 8;

    /** Requests are those to device memory, in which some lane takes part. */
    record Counts(double instructions, double requests) {
        static final Counts NONE = new Counts(0, 0);

        Counts plus(Counts other) {
            return new Counts(instructions + other.instructions, requests + other.requests);
        }

        Counts times(double factor) {
            return new Counts(instructions * factor, requests * factor);
        }
    }

    private record Path(int position, int lanes) {}

    private final List<SassInstruction> code;
    private final List<List<Write>> writes;

    SassFunction(String listing) {
        this.code = SassInstruction.parse(listing);
        this.writes = code.stream().map(SassArithmetic::of).toList();
    }

    Counts run(ByteBuffer arguments, int block, int warp) {
        return new Warp(arguments, block, warp).run();
    }

    private final class Warp {
        private final SassRegisters registers;
        private final Deque<Path> ready = new ArrayDeque<>(List.of(new Path(0, ALL)));
        private final int[][] sourceLanes = new int[MAX_SOURCES][LANES];
        private final int[] inputs = new int[MAX_SOURCES];
        private final int[] results = new int[LANES];

        /** For each convergence barrier, the lanes that it expects, those that wait at it, and where. */
        private final int[] expected = new int[BARRIERS];

        private final int[] waiting = new int[BARRIERS];
        private final int[] places = new int[BARRIERS];
        private int alive = ALL;
        private long instructions;
        private long requests;

        Warp(ByteBuffer arguments, int block, int warp) {
            registers = new SassRegisters(arguments);
            Arrays.setAll(results, lane -> warp * LANES + lane);
            registers.set(SassArithmetic.THREAD, ALL, results);
            Arrays.fill(results, block);
            registers.set(SassArithmetic.BLOCK, ALL, results);
        }

        Counts run() {
            while (!ready.isEmpty()) {
                follow(ready.pop());
                for (int barrier = 0; barrier < BARRIERS; barrier++) {
                    if (waiting[barrier] != 0 && (expected[barrier] & alive & ~waiting[barrier]) == 0) {
                        ready.push(new Path(places[barrier], waiting[barrier]));
                        waiting[barrier] = 0;
                    }
                }
            }
            if (alive != 0) {
                throw new IllegalStateException("Some lanes never came to the end");
            }
            return new Counts((double) instructions, (double) requests);
        }

        private void follow(Path path) {
            int lanes = path.lanes();
            for (int position = path.position(); lanes != 0; position++) {
                SassInstruction line = code.get(position);
                instructions++;
                switch (line.opcode()) {
                    case "BRA" -> {
                        int taken = chosen(line, lanes);
                        if (taken != 0) {
                            ready.push(new Path(line.operand(-1).value() / SassInstruction.BYTES, taken));
                        }
                        lanes &= ~taken;
                    }
                    case "EXIT" -> {
                        alive &= ~chosen(line, lanes);
                        lanes &= alive;
                    }
                    case "BSSY" -> expected[barrier(line.operand(0))] = lanes;
                    case "BREAK" -> expected[barrier(line.operand(-1))] &= ~chosen(line, lanes);
                    case "BSYNC" -> {
                        waiting[barrier(line.operand(0))] |= lanes;
                        places[barrier(line.operand(0))] = position + 1;
                        lanes = 0;
                    }
                    case "CALL", "RET", "BRX" -> throw new IllegalStateException("Cannot follow " + line.text());
                    case "LDG", "STG" -> {
                        requests += chosen(line, lanes) != 0 ? 1 : 0;
                        compute(position, lanes);
                    }
                    default -> compute(position, lanes);
                }
            }
        }

        /** The lanes in which the guard holds, and a branch's own predicate. */
        private int chosen(SassInstruction line, int lanes) {
            int guarded = holding(line, line.guard(), lanes);
            boolean hasOwn = !line.operands().isEmpty() && line.operand(0).kind() == Kind.PREDICATE;
            return hasOwn ? holding(line, line.operand(0), guarded) : guarded;
        }

        private int holding(SassInstruction line, Operand predicate, int lanes) {
            if ((lanes & ~registers.known(predicate)) != 0) {
                throw new IllegalStateException("The arguments do not decide " + line.text());
            }
            return lanes & registers.truth(predicate);
        }

        private void compute(int position, int lanes) {
            Operand guard = code.get(position).guard();
            int surely = lanes & registers.known(guard) & registers.truth(guard);
            int perhaps = surely | (lanes & ~registers.known(guard));
            for (Write write : writes.get(position)) {
                if (write.isLogic()) {
                    combine(write, surely, perhaps);
                    continue;
                }
                List<Operand> sources = write.sources();
                int known = write.function() == null ? 0 : surely;
                for (int i = 0; i < sources.size(); i++) {
                    known &= registers.known(sources.get(i));
                }
                registers.forget(write.target(), perhaps & ~known);
                if (known != 0) {
                    apply(write, known);
                }
            }
        }

        private void apply(Write write, int lanes) {
            int sources = write.sources().size();
            boolean isUniform = true;
            for (int i = 0; i < sources; i++) {
                int[] values = sourceLanes[i];
                registers.get(write.sources().get(i), values);
                isUniform &= Arrays.equals(values, 0, LANES - 1, values, 1, LANES);
            }
            if (isUniform) {
                Arrays.fill(results, result(write, sources, 0));
            } else {
                for (int rest = lanes; rest != 0; rest &= rest - 1) {
                    int lane = Integer.numberOfTrailingZeros(rest);
                    results[lane] = result(write, sources, lane);
                }
            }
            registers.set(write.target(), lanes, results);
        }

        private int result(Write write, int sources, int lane) {
            for (int i = 0; i < sources; i++) {
                inputs[i] = sourceLanes[i][lane];
            }
            return write.function().applyAsInt(inputs);
        }

        /** The result is known where it is the same for each value that the unknown predicates may have. */
        private void combine(Write write, int surely, int perhaps) {
            List<Operand> sources = write.sources();
            int[] mayGive = new int[2];
            for (int row = 0; row < 1 << sources.size(); row++) {
                int possible = ALL;
                for (int i = 0; i < sources.size(); i++) {
                    inputs[i] = (row >> i) & 1;
                    int truth = registers.truth(sources.get(i));
                    possible &= (inputs[i] == 1 ? truth : ~truth) | ~registers.known(sources.get(i));
                }
                mayGive[write.function().applyAsInt(inputs) & 1] |= possible;
            }
            registers.forget(write.target(), perhaps);
            registers.decide(write.target(), surely & (mayGive[0] ^ mayGive[1]), mayGive[1]);
        }

        private static int barrier(Operand operand) {
            return Integer.parseInt(operand.text().substring(1));
        }
    }
}
