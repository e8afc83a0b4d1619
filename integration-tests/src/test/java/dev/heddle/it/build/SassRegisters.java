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

    /** A predicate is 0 or 1. */
    int get(Operand operand, int lane) {
        int value =
                switch (operand.kind()) {
                    case REGISTER -> values[operand.value()][lane];
                    case PREDICATE -> (truth(operand) >>> lane) & 1;
                    case CONSTANT -> arguments.getInt(operand.value() - ARGUMENTS);
                    default -> operand.value();
                };
        return operand.sign() == '-' ? -value : operand.sign() == '~' ? ~value : value;
    }

    void set(Operand target, int lane, int value) {
        if (target.kind() == Kind.REGISTER) {
            values[target.value()][lane] = value;
            known[target.value()] |= 1 << lane;
        } else {
            decide(target, 1 << lane, value << lane);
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
