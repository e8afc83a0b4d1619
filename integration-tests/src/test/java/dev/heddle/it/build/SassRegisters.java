package dev.heddle.it.build;

import dev.heddle.it.build.SassInstruction.Kind;
import dev.heddle.it.build.SassInstruction.Operand;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** The registers and predicates of a warp. A value that depends on memory, or on an address, is unknown. */
final class SassRegisters {
    static final int LANES = 32;
    static final int ALL = -1;

    /** Where the arguments start in the bank of constants, on sm_90. */
    private static final int ARGUMENTS = 0x210;

    private final ByteBuffer arguments;
    private final int[][] values = new int[2 * Operand.REGISTERS][LANES];

    /** Like the two below, a bit for each lane. */
    private final int[] known = new int[2 * Operand.REGISTERS];

    private final int[] truths = new int[2 * Operand.PREDICATES + 1];
    private final int[] decided = new int[2 * Operand.PREDICATES + 1];

    SassRegisters(ByteBuffer arguments) {
        this.arguments = arguments;
        // Flags are set bit by bit in a register that nothing has written yet.
        Arrays.fill(known, ALL);
        for (int alwaysTrue : new int[] {Operand.PREDICATES - 1, 2 * Operand.PREDICATES - 1}) {
            truths[alwaysTrue] = ALL;
            decided[alwaysTrue] = ALL;
        }
    }

    /** The lanes in which an operand is known. */
    int known(Operand operand) {
        return switch (operand.kind()) {
            case REGISTER -> known[operand.value()];
            case PREDICATE -> decided[operand.value()];
            case NUMBER -> ALL;
            case CONSTANT -> operand.value() >= ARGUMENTS ? ALL : 0;
            case OTHER -> 0;
        };
    }

    int truth(Operand predicate) {
        return predicate.sign() == '!' ? ~truths[predicate.value()] : truths[predicate.value()];
    }

    /** Gives each lane's value. A predicate is 0 or 1. */
    void get(Operand operand, int[] into) {
        switch (operand.kind()) {
            case REGISTER -> System.arraycopy(values[operand.value()], 0, into, 0, LANES);
            case PREDICATE -> {
                int truth = truth(operand);
                for (int lane = 0; lane < LANES; lane++) {
                    into[lane] = (truth >>> lane) & 1;
                }
            }
            case CONSTANT -> Arrays.fill(into, arguments.getInt(operand.value() - ARGUMENTS));
            default -> Arrays.fill(into, operand.value());
        }
        if (operand.sign() == '-' || operand.sign() == '~') {
            int carry = operand.sign() == '-' ? 1 : 0;
            for (int lane = 0; lane < LANES; lane++) {
                into[lane] = ~into[lane] + carry;
            }
        }
    }

    void set(Operand target, int lanes, int[] from) {
        if (target.kind() == Kind.REGISTER) {
            int[] register = values[target.value()];
            for (int lane = 0; lane < LANES; lane++) {
                register[lane] = ((lanes >>> lane) & 1) != 0 ? from[lane] : register[lane];
            }
            known[target.value()] |= lanes;
        } else {
            int truth = 0;
            for (int lane = 0; lane < LANES; lane++) {
                truth |= (from[lane] & 1) << lane;
            }
            decide(target, lanes, truth);
        }
    }

    void decide(Operand predicate, int lanes, int truth) {
        if (isVariablePredicate(predicate)) {
            truths[predicate.value()] = (truths[predicate.value()] & ~lanes) | (truth & lanes);
            decided[predicate.value()] |= lanes;
        }
    }

    void forget(Operand target, int lanes) {
        if (target.kind() == Kind.REGISTER) {
            known[target.value()] &= ~lanes;
        } else if (isVariablePredicate(target)) {
            decided[target.value()] &= ~lanes;
        }
    }

    private static boolean isVariablePredicate(Operand operand) {
        return operand.kind() == Kind.PREDICATE && operand.value() % Operand.PREDICATES != Operand.PREDICATES - 1;
    }
}
