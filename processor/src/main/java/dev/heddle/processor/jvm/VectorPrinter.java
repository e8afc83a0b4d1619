package dev.heddle.processor.jvm;

import dev.heddle.processor.ir.BinaryOp;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Intrinsic;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.UnaryOp;
import dev.heddle.processor.lowering.StraightLine;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Prints the operations of a {@link StraightLine} for the Vector API. It takes only those that the JIT compiler of Java
 * 17 turns into vector instructions, since any other runs far slower than scalar code.
 */
final class VectorPrinter {
    private static final Map<BinaryOp, String> OPERATORS = Map.ofEntries(
            Map.entry(BinaryOp.ADD, "ADD"),
            Map.entry(BinaryOp.SUBTRACT, "SUB"),
            Map.entry(BinaryOp.MULTIPLY, "MUL"),
            Map.entry(BinaryOp.DIVIDE, "DIV"),
            Map.entry(BinaryOp.AND, "AND"),
            Map.entry(BinaryOp.OR, "OR"),
            Map.entry(BinaryOp.XOR, "XOR"),
            Map.entry(BinaryOp.SHIFT_LEFT, "LSHL"),
            Map.entry(BinaryOp.SHIFT_RIGHT, "ASHR"),
            Map.entry(BinaryOp.SHIFT_RIGHT_UNSIGNED, "LSHR"),
            Map.entry(BinaryOp.EQUAL, "EQ"),
            Map.entry(BinaryOp.NOT_EQUAL, "NE"),
            Map.entry(BinaryOp.LESS, "LT"),
            Map.entry(BinaryOp.LESS_OR_EQUAL, "LE"),
            Map.entry(BinaryOp.GREATER, "GT"),
            Map.entry(BinaryOp.GREATER_OR_EQUAL, "GE"));

    private static final Set<Intrinsic> LANEWISE =
            EnumSet.of(Intrinsic.ABS, Intrinsic.MIN, Intrinsic.MAX, Intrinsic.SQRT, Intrinsic.FMA);

    private final JavaMethod method;
    private final VectorSpecies species;
    private final ScalarPrinter scalars;
    private final Map<Expr, Value> values = new HashMap<>();

    /**
     * By boolean and lane type, the masks made since an atom last changed its meaning. With one for each select, a stage
     * outgrows the first-tier compiler, and then never reaches the second.
     */
    private final Map<List<Object>, String> masks = new HashMap<>();

    private int locals;

    /**
     * A local that holds a vector, or for a boolean a mask.
     *
     * @param lane the type of the vector, or of the vectors that the mask selects from
     */
    private record Value(String name, Type lane) {}

    VectorPrinter(JavaMethod method, VectorSpecies species, ScalarPrinter scalars) {
        this.method = method;
        this.species = species;
        this.scalars = scalars;
    }

    static boolean supports(StraightLine line) {
        return line.operations().stream().map(Stmt.Let::value).allMatch(operation -> supports(line, operation));
    }

    private static boolean supports(StraightLine line, Expr operation) {
        if (operation instanceof Expr.Binary binary) {
            return OPERATORS.containsKey(binary.op())
                    && (binary.op() != BinaryOp.DIVIDE || binary.type().isFloating())
                    && (!binary.op().isShift() || binary.type() == Type.INT || !line.varies(binary.right()));
        }
        if (operation instanceof Expr.Cast cast) {
            Type from = cast.operand().type();
            return !cast.type().isFloating() ? !from.isFloating() : from != Type.LONG;
        }
        return !(operation instanceof Expr.Call call)
                || LANEWISE.contains(call.function())
                || call.function() == Intrinsic.TO_BITS
                || call.function() == Intrinsic.FROM_BITS;
    }

    /** Starts on another copy of the loop's body, whose values are not those of the last. */
    void forget() {
        values.clear();
        masks.clear();
    }

    void load(Expr atom, String array, String position) {
        define(atom, read(species.held(atom), array, position));
    }

    /** Loads one vector where a mask is clear and another where it is set. */
    void loadEither(Expr atom, String array, String whereClear, String whereSet, String mask) {
        define(
                atom,
                read(atom.type(), array, whereClear) + ".blend(" + read(atom.type(), array, whereSet) + ", " + mask
                        + ")");
    }

    /** Makes an atom stand for the vector that another has now. */
    void alias(Expr atom, Expr other) {
        values.put(atom, value(other));
        masks.clear();
    }

    /** Moves an atom to a local that no other shares. */
    void separate(Expr atom) {
        values.put(atom, local(value(atom).name, value(atom).lane));
        masks.clear();
    }

    /** Overwrites the local that holds an atom, which so carries a value round a loop. */
    void assign(Expr atom, Expr other) {
        Value local = value(atom);
        method.line(
                local.name + " = " + (atom.type() == Type.BOOLEAN ? mask(other, local.lane) : value(other).name) + ";");
        masks.clear();
    }

    /** Gives an {@code int} the values from {@code first} on. */
    void count(Expr atom, String first) {
        define(atom, laneNumbers(Type.INT) + ".add(" + first + ")");
    }

    /** A vector with each lane's number. */
    String laneNumbers(Type type) {
        return method.fetch("var", "numbers" + species.of(type), read(type, species.numbers(type), "0"));
    }

    void store(Expr atom, String array, String position) {
        Type type = atom.type();
        String vector = type == Type.BOOLEAN
                ? convert(ones(value(atom)), integral(value(atom).lane), Type.BYTE)
                : value(atom).name;
        Type stored = type == Type.BOOLEAN ? Type.BYTE : value(atom).lane;
        method.line(species.exact(vector, stored) + ".into" + arrayKind(type) + "(" + array + ", " + position + ");");
    }

    void print(Stmt.Let let) {
        Expr operation = let.value();
        List<Expr> operands = operation.operands();
        Value result;
        if (operation instanceof Expr.Select select) {
            result = select(select);
        } else if (operands.get(0).type() == Type.BOOLEAN) {
            result = logic(operation);
        } else if (operation instanceof Expr.Binary binary) {
            result = binary(binary);
        } else if (operation instanceof Expr.Unary unary) {
            result = lanewise(unary.op() == UnaryOp.NEGATE ? "NEG" : "NOT", operands);
        } else if (operation instanceof Expr.Cast cast) {
            result = local(
                    convert(value(cast.operand()).name, species.held(cast.operand()), species.held(cast)),
                    species.held(cast));
        } else if (operation instanceof Expr.Call call && LANEWISE.contains(call.function())) {
            result = lanewise(call.function().name(), operands);
        } else {
            result = local(reinterpret(value(operands.get(0)), operation.type()), operation.type());
        }
        values.put(let.target(), result);
    }

    private Value binary(Expr.Binary binary) {
        String operator = Objects.requireNonNull(OPERATORS.get(binary.op()));
        Value left = value(binary.left());
        if (binary.op().isComparison()) {
            return local(
                    left.name + ".compare(VectorOperators." + operator + ", " + value(binary.right()).name + ")",
                    left.lane);
        }
        if (binary.op().isShift() && (binary.type() == Type.LONG || !values.containsKey(binary.right()))) {
            return local(
                    species.exact(left.name, left.lane) + ".lanewise(VectorOperators." + operator + ", "
                            + scalars.text(binary.right()) + ")",
                    left.lane);
        }
        return lanewise(operator, binary.operands());
    }

    private Value lanewise(String operator, List<Expr> operands) {
        Value first = value(operands.get(0));
        String others = operands.stream()
                .skip(1)
                .map(operand -> ", " + value(operand).name)
                .collect(Collectors.joining());
        return local(first.name + ".lanewise(VectorOperators." + operator + others + ")", first.lane);
    }

    private Value logic(Expr operation) {
        Type lane = maskLane(operation.operands());
        String left = mask(operation.operands().get(0), lane);
        if (!(operation instanceof Expr.Binary binary)) {
            return local(left + ".not()", lane);
        }
        String right = mask(binary.right(), lane);
        String differ = left + ".and(" + right + ".not()).or(" + right + ".and(" + left + ".not()))";
        return local(
                switch (binary.op()) {
                    case AND -> left + ".and(" + right + ")";
                    case OR -> left + ".or(" + right + ")";
                    case EQUAL -> differ + ".not()";
                    default -> differ;
                },
                lane);
    }

    private Value select(Expr.Select select) {
        if (select.type() != Type.BOOLEAN) {
            Value otherwise = value(select.ifFalse());
            String chosen = value(select.ifTrue()).name;
            return local(
                    otherwise.name + ".blend(" + chosen + ", " + mask(select.condition(), otherwise.lane) + ")",
                    otherwise.lane);
        }
        Type lane = maskLane(select.operands());
        String condition = mask(select.condition(), lane);
        return local(
                condition + ".and(" + mask(select.ifTrue(), lane) + ").or(" + condition + ".not().and("
                        + mask(select.ifFalse(), lane) + "))",
                lane);
    }

    private Type maskLane(List<Expr> booleans) {
        return booleans.stream()
                .filter(values::containsKey)
                .map(atom -> value(atom).lane)
                .findFirst()
                .orElseThrow();
    }

    /** A mask changes its type by way of a vector, as a cast of the mask itself would not be compiled. */
    private String mask(Expr atom, Type lane) {
        Value value = values.get(atom);
        if (value != null && value.lane == lane) {
            return value.name;
        }
        return masks.computeIfAbsent(List.of(value == null ? atom : value, lane), unused -> {
            String flags = value == null
                    ? broadcast(
                            integral(lane), "(" + integral(lane).javaName() + ") (" + scalars.text(atom) + " ? 1 : 0)")
                    : convert(ones(value), integral(value.lane), integral(lane));
            return local(nonZero(flags, lane), lane).name;
        });
    }

    /** A mask for one type of lane from integers of its size, which are below 256. */
    String nonZero(String integers, Type lane) {
        // Shifted into the exponent, and so clear of the denormals, which are slow on some processors.
        String shifted = species.exact(integers, integral(lane)) + ".lanewise(VectorOperators.LSHL, "
                + (8 * lane.bytes() - 9) + ")";
        String typed = lane.isFloating() ? reinterpret(new Value(shifted, integral(lane)), lane) : integers;
        return typed + ".compare(VectorOperators.NE, " + zero(lane) + ")";
    }

    /** Integers that are 1 where a mask is set. */
    private String ones(Value mask) {
        Type integers = integral(mask.lane);
        String one = broadcast(integers, "(" + integers.javaName() + ") 1");
        if (!mask.lane.isFloating()) {
            return zero(integers) + ".blend(" + one + ", " + mask.name + ")";
        }
        String chosen =
                zero(mask.lane) + ".blend(" + reinterpret(new Value(one, integers), mask.lane) + ", " + mask.name + ")";
        return reinterpret(new Value(chosen, mask.lane), integers);
    }

    /** Between a narrow type and a long or floating one, the way leads through {@code int}. */
    private String convert(String vector, Type from, Type to) {
        if (VectorSpecies.lane(from) == VectorSpecies.lane(to)) {
            return vector;
        }
        if (from != Type.INT && to != Type.INT && from.hasArithmetic() != to.hasArithmetic()) {
            return convert(convert(vector, from, Type.INT), Type.INT, to);
        }
        String conversion = VectorSpecies.lane(from).name().charAt(0) + "2"
                + VectorSpecies.lane(to).name().charAt(0);
        String converted = species.exact(
                vector + ".convertShape(VectorOperators." + conversion + ", " + species.of(to) + ", 0)", to);
        return from == Type.CHAR && to == Type.INT ? converted + ".and(0xFFFF)" : converted;
    }

    private String reinterpret(Value vector, Type to) {
        species.of(to);
        return species.exact(vector.name, vector.lane) + ".reinterpretAs"
                + VectorSpecies.vectorClass(to).replace("Vector", "s") + "()";
    }

    private Value value(Expr atom) {
        Value known = values.get(atom);
        if (known != null) {
            return known;
        }
        Type lane = VectorSpecies.lane(species.held(atom));
        return atom.type() == Type.BOOLEAN
                ? new Value(mask(atom, lane), lane)
                : new Value(broadcast(lane, "(" + lane.javaName() + ") " + scalars.text(atom)), lane);
    }

    private String read(Type type, String array, String position) {
        return VectorSpecies.vectorClass(type) + ".from" + arrayKind(type) + "(" + species.of(type) + ", " + array
                + ", " + position + ")";
    }

    private void define(Expr atom, String vector) {
        String held =
                atom.type() == Type.BOOLEAN ? vector + ".compare(VectorOperators.NE, " + zero(Type.BYTE) + ")" : vector;
        values.put(atom, local(held, species.held(atom)));
    }

    private Value local(String value, Type type) {
        String name = "vector" + locals++;
        method.line("var " + name + " = " + value + ";");
        return new Value(name, VectorSpecies.lane(type));
    }

    private String broadcast(Type lane, String scalar) {
        return VectorSpecies.vectorClass(lane) + ".broadcast(" + species.of(lane) + ", " + scalar + ")";
    }

    private String zero(Type lane) {
        return VectorSpecies.vectorClass(lane) + ".zero(" + species.of(lane) + ")";
    }

    static Type integral(Type lane) {
        return lane == Type.FLOAT ? Type.INT : lane == Type.DOUBLE ? Type.LONG : lane;
    }

    private static String arrayKind(Type type) {
        return type == Type.BOOLEAN ? "BooleanArray" : type == Type.CHAR ? "CharArray" : "Array";
    }
}
