package dev.heddle.it.build;

import dev.heddle.it.build.SassInstruction.Kind;
import dev.heddle.it.build.SassInstruction.Operand;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;

/** What an instruction writes, as far as branches can depend on it: 32-bit integers and predicates. */
final class SassArithmetic {
    private static final Set<String> WRITE_NOTHING =
            Set.of("STG", "STS", "BAR", "BRA", "BSSY", "BSYNC", "BREAK", "EXIT", "NOP", "WARPSYNC", "DEPBAR");

    /** The sources of a lane's thread and block. */
    static final Operand THREAD = Operand.parse("UR200");

    static final Operand BLOCK = Operand.parse("UR201");

    /** Holds a comparison until it is combined with another predicate, which may decide alone. */
    private static final Operand COMPARED = Operand.parse("UP8");

    /** A target, with its value as a function of the sources'. It is unknown if there is no function. */
    record Write(Operand target, List<Operand> sources, ToIntFunction<int[]> function) {
        /** Whether it combines predicates alone. */
        boolean isLogic() {
            return !sources.isEmpty() && sources.get(0).kind() == Kind.PREDICATE && target.kind() == Kind.PREDICATE;
        }

        static Write unknown(Operand target) {
            return new Write(target, List.of(), null);
        }
    }

    private final SassInstruction line;
    private final List<Operand> operands;

    private SassArithmetic(SassInstruction line) {
        this.line = line;
        this.operands = line.operands();
    }

    static List<Write> of(SassInstruction line) {
        return WRITE_NOTHING.contains(line.opcode()) ? List.of() : new SassArithmetic(line).writes();
    }

    private List<Write> writes() {
        Operand target = line.operand(0);
        boolean carries = operands.size() > 1 && line.operand(1).kind() == Kind.PREDICATE;
        // Wide products are addresses, except where uniform registers take them to divide.
        if (line.has("X")
                || line.has("EX")
                || (line.has("WIDE") && !target.text().startsWith("U"))) {
            return unknown();
        }
        return switch (line.opcode()) {
            case "MOV", "R2UR" -> write(1, x -> x[0]);
            case "LDC", "LDCU", "CS2R" ->
                IntStream.range(0, width())
                        .mapToObj(word ->
                                new Write(after(target, word), List.of(after(line.operand(1), word)), x -> x[0]))
                        .toList();
            case "S2R", "S2UR" -> special(target);
            case "HFMA2" -> halves(target);
            case "IADD3" -> carries ? unknown() : write(1, x -> x[0] + x[1] + x[2]);
            case "VIADD" -> write(1, x -> x[0] + x[1]);
            case "IMAD" ->
                carries
                        ? unknown()
                        : line.has("HI") || line.has("WIDE") ? longProduct() : write(1, x -> x[0] * x[1] + x[2]);
            case "LEA" -> carries ? unknown() : shiftedSum();
            case "IABS" -> write(1, x -> Math.abs(x[0]));
            case "SEL" -> write(1, x -> x[2] != 0 ? x[0] : x[1]);
            case "VIMNMX" -> write(1, x -> extreme(x[0], x[1], x[2]));
            case "VIMNMX3" -> write(1, x -> extreme(extreme(x[0], x[1], x[3]), x[2], x[3]));
            case "VIADDMNMX" -> write(1, x -> extreme(x[0] + x[1], x[2], x[3]));
            case "SHF" -> funnelShift();
            case "PRMT" -> write(1, x -> permuted(x[0], x[1], x[2]));
            case "LOP3" -> logic();
            case "PLOP3" ->
                List.of(
                        new Write(
                                target,
                                operands.subList(2, 5),
                                x -> lookUp(x[0], x[1], x[2], line.operand(5).value())),
                        Write.unknown(line.operand(1)));
            case "ISETP" -> comparison(target);
            case "P2R" -> packed(target);
            case "R2P" -> unpacked();
            // These three start a division.
            case "I2F" -> line.has("RP") && line.has("U32") ? write(1, x -> floatAbove(x[0])) : unknown();
            case "MUFU" ->
                line.has("RCP") ? write(1, x -> Float.floatToIntBits(1 / Float.intBitsToFloat(x[0]))) : unknown();
            case "F2I" -> line.has("U32") ? write(1, x -> (int) (long) Float.intBitsToFloat(x[0])) : unknown();
            default -> unknown();
        };
    }

    private List<Write> write(int firstSource, ToIntFunction<int[]> function) {
        return List.of(new Write(line.operand(0), operands.subList(firstSource, operands.size()), function));
    }

    /** The targets are the first operand, with the rest of its vector, and the predicates or register right after it. */
    private List<Write> unknown() {
        List<Write> writes = new ArrayList<>();
        int first = line.opcode().equals("SHFL") ? 1 : 0;
        IntStream.range(0, width()).forEach(word -> writes.add(Write.unknown(after(line.operand(first), word))));
        for (int i = 1 - first; i < operands.size() && line.operand(i).kind() == Kind.PREDICATE; i++) {
            writes.add(Write.unknown(line.operand(i)));
        }
        return writes;
    }

    private int width() {
        boolean pair = line.has("64")
                || line.has("WIDE")
                || line.opcode().matches("CS2R|DADD|DMUL|DFMA")
                || (line.opcode().matches("[IF]2[IF]") && line.text().contains("64"));
        return line.has("128") ? 4 : pair ? 2 : 1;
    }

    private static Operand after(Operand operand, int words) {
        int step = operand.kind() == Kind.CONSTANT ? Integer.BYTES : operand.kind() == Kind.REGISTER ? 1 : 0;
        return new Operand(operand.text(), operand.kind(), operand.value() + step * words, operand.sign());
    }

    private List<Write> special(Operand target) {
        return switch (line.operand(1).text()) {
            case "SR_TID.X" -> List.of(new Write(target, List.of(THREAD), x -> x[0]));
            case "SR_CTAID.X" -> List.of(new Write(target, List.of(BLOCK), x -> x[0]));
            default -> unknown();
        };
    }

    /** A constant as two halves, each added to a product of zeros. */
    private List<Write> halves(Operand target) {
        if (!line.text().contains("-RZ, RZ, ") || line.text().matches(".*(INF|NAN).*")) {
            return unknown();
        }
        int bits = (half(line.operand(-2)) << Short.SIZE) | half(line.operand(-1));
        return List.of(new Write(target, List.of(), x -> bits));
    }

    private static int half(Operand number) {
        double value = Double.parseDouble(number.text());
        int exponent = Math.max(-14, Math.getExponent(value));
        int magnitude = ((exponent + 14) << 10) + (int) Math.round(Math.scalb(value, 10 - exponent));
        return number.sign() == '-' ? 0x8000 | magnitude : magnitude;
    }

    /** Of a pair of registers, only the high one is ever needed. */
    private List<Write> longProduct() {
        List<Operand> sources = List.of(line.operand(1), line.operand(2), line.operand(3), after(line.operand(3), 1));
        boolean unsigned = line.has("U32");
        Write high = new Write(after(line.operand(0), width() - 1), sources, x -> {
            long product = unsigned ? pair(x[0], 0) * pair(x[1], 0) : (long) x[0] * x[1];
            return (int) ((product + pair(x[2], x[3])) >>> Integer.SIZE);
        });
        return width() == 1 ? List.of(high) : List.of(high, Write.unknown(line.operand(0)));
    }

    private List<Write> shiftedSum() {
        if (!line.has("HI")) {
            return write(1, x -> (x[0] << x[2]) + x[1]);
        }
        return line.has("SX32")
                ? write(1, x -> (int) (((long) x[0] << x[2]) >> Integer.SIZE) + x[1])
                : write(1, x -> (int) ((pair(x[0], x[2]) << x[3]) >> Integer.SIZE) + x[1]);
    }

    private int extreme(int first, int second, int least) {
        int order = line.has("U32") ? Integer.compareUnsigned(first, second) : Integer.compare(first, second);
        int extreme = (order < 0) == (least != 0) ? first : second;
        return line.has("RELU") ? Math.max(0, extreme) : extreme;
    }

    private List<Write> funnelShift() {
        boolean left = line.has("L");
        boolean signed = line.has("S32") || line.has("S64");
        int most = line.has("U64") || line.has("S64") ? Long.SIZE - 1 : Integer.SIZE;
        int mask = line.has("W") ? Integer.SIZE - 1 : -1;
        int taken = line.has("HI") ? Integer.SIZE : 0;
        return write(1, x -> {
            long bits = pair(x[0], x[2]);
            long distance = Math.min(most, pair(x[1] & mask, 0));
            return (int) ((left ? bits << distance : signed ? bits >> distance : bits >>> distance) >> taken);
        });
    }

    private static int permuted(int low, int picks, int high) {
        int result = 0;
        for (int place = 0; place < Integer.BYTES; place++) {
            int pick = picks >> (4 * place);
            byte picked = (byte) (pair(low, high) >> (Byte.SIZE * (pick & 7)));
            result |= (((pick & 8) == 0 ? picked : picked >> 7) & 0xff) << (Byte.SIZE * place);
        }
        return result;
    }

    /** A predicate before the target tells whether the result has a bit set. */
    private List<Write> logic() {
        if (line.operand(0).kind() != Kind.PREDICATE) {
            return write(1, x -> lookUp(x[0], x[1], x[2], x[3]));
        }
        List<Operand> sources = operands.subList(2, operands.size());
        return List.of(
                new Write(line.operand(0), sources, x -> lookUp(x[0], x[1], x[2], x[3]) != 0 ? 1 : x[4]),
                new Write(line.operand(1), sources, x -> lookUp(x[0], x[1], x[2], x[3])));
    }

    private static int lookUp(int a, int b, int c, int table) {
        int result = 0;
        for (int row = 0; row < 8; row++) {
            if (((table >> row) & 1) != 0) {
                result |= ((row & 4) != 0 ? a : ~a) & ((row & 2) != 0 ? b : ~b) & ((row & 1) != 0 ? c : ~c);
            }
        }
        return result;
    }

    private List<Write> comparison(Operand target) {
        // The bits for less, equal and greater.
        int accepted = List.of("F", "LT", "EQ", "LE", "GT", "NE", "GE", "T")
                .indexOf(line.modifiers().get(0));
        int bias = line.has("U32") ? Integer.MIN_VALUE : 0;
        boolean and = line.has("AND");
        boolean or = line.has("OR");
        return List.of(
                new Write(
                        COMPARED,
                        operands.subList(2, 4),
                        x -> accepted >> (1 + Integer.signum(Integer.compare(x[0] + bias, x[1] + bias)))),
                new Write(
                        target,
                        List.of(COMPARED, line.operand(4)),
                        x -> and ? x[0] & x[1] : or ? x[0] | x[1] : x[0] ^ x[1]),
                Write.unknown(line.operand(1)));
    }

    /** Predicates wait in the bits of a register while there are too few. */
    private List<Write> packed(Operand target) {
        int shift = byteShift(line.text());
        int[] bits = maskedPredicates();
        List<Operand> sources = new ArrayList<>(List.of(line.operand(2)));
        IntStream.of(bits).forEach(bit -> sources.add(Operand.parse("P" + bit)));
        return List.of(new Write(target, sources, x -> {
            int word = x[0];
            for (int i = 0; i < bits.length; i++) {
                word = (word & ~(1 << (shift + bits[i]))) | (x[i + 1] << (shift + bits[i]));
            }
            return word;
        }));
    }

    private List<Write> unpacked() {
        int shift = byteShift(line.text());
        Operand word = Operand.parse(line.operand(1).text().replaceFirst("\\.B\\d", ""));
        return IntStream.of(maskedPredicates())
                .mapToObj(bit -> new Write(Operand.parse("P" + bit), List.of(word), x -> x[0] >> (shift + bit)))
                .toList();
    }

    private int[] maskedPredicates() {
        return IntStream.range(0, Operand.PREDICATES - 1)
                .filter(bit -> ((line.operand(-1).value() >> bit) & 1) != 0)
                .toArray();
    }

    private static int byteShift(String text) {
        int at = text.indexOf(".B");
        return at < 0 ? 0 : Byte.SIZE * (text.charAt(at + 2) - '0');
    }

    private static int floatAbove(int unsigned) {
        long exact = pair(unsigned, 0);
        float near = (float) exact;
        return Float.floatToIntBits((long) near < exact ? Math.nextUp(near) : near);
    }

    private static long pair(int low, int high) {
        return Integer.toUnsignedLong(low) | ((long) high << Integer.SIZE);
    }
}
