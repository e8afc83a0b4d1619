package dev.heddle.it.build;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A line of NVIDIA's machine code, as cuobjdump lists it.
 *
 * @param opcode without the U of an instruction on uniform registers
 */
record SassInstruction(String text, Operand guard, String opcode, List<String> modifiers, List<Operand> operands) {
    static final int BYTES = 16;

    private static final Pattern LINE =
            Pattern.compile("/\\*\\p{XDigit}{4,}\\*/\\s+((?:@(\\S+) )?([\\w.]+) ?([^;]*?)) ?;");

    enum Kind {
        REGISTER,
        PREDICATE,
        NUMBER,
        /** At an offset in the bank that holds the arguments. */
        CONSTANT,
        OTHER
    }

    /**
     * Uniform registers and predicates are numbered after the others.
     *
     * @param sign the prefix that negates or inverts it, or a space
     */
    record Operand(String text, Kind kind, int value, char sign) {
        static final int REGISTERS = 256;
        static final int PREDICATES = 8;

        static Operand parse(String text) {
            char sign = "-~!".indexOf(text.charAt(0)) < 0 ? ' ' : text.charAt(0);
            String name = text.substring(sign == ' ' ? 0 : 1).replace(".reuse", "");
            int bank = name.startsWith("U") ? 1 : 0;
            if (name.matches("U?R\\d+")) {
                return new Operand(name, Kind.REGISTER, bank * REGISTERS + number(name, bank + 1, 10), sign);
            } else if (name.matches("U?P[\\dT]")) {
                int index = name.endsWith("T") ? PREDICATES - 1 : number(name, bank + 1, 10);
                return new Operand(name, Kind.PREDICATE, bank * PREDICATES + index, sign);
            } else if (name.matches("[US]?RZ|0x\\p{XDigit}+")) {
                return new Operand(name, Kind.NUMBER, name.endsWith("Z") ? 0 : number(name, 2, 16), sign);
            } else if (name.matches("c\\[0x0]\\[0x\\p{XDigit}+]")) {
                return new Operand(name, Kind.CONSTANT, number(name.replace("]", ""), "c[0x0[0x".length(), 16), sign);
            }
            return new Operand(name, Kind.OTHER, 0, sign);
        }

        private static int number(String text, int start, int radix) {
            return (int) Long.parseLong(text.substring(start), radix);
        }
    }

    /** The instructions of one function, from its first address on. */
    static List<SassInstruction> parse(String listing) {
        List<SassInstruction> code = new ArrayList<>();
        for (Matcher line = LINE.matcher(listing); line.find(); ) {
            List<String> words = List.of(line.group(3).split("\\.", -1));
            code.add(new SassInstruction(
                    line.group(1),
                    Operand.parse(line.group(2) == null ? "PT" : line.group(2)),
                    words.get(0).replaceFirst("^U", "").intern(),
                    words.subList(1, words.size()),
                    Stream.of(line.group(4).split("[, ]+", -1))
                            .filter(operand -> !operand.isEmpty())
                            .map(Operand::parse)
                            .toList()));
        }
        return code;
    }

    boolean has(String modifier) {
        return modifiers.contains(modifier);
    }

    Operand operand(int index) {
        return operands.get(index < 0 ? operands.size() + index : index);
    }
}
