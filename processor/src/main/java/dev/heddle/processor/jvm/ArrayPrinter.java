package dev.heddle.processor.jvm;

import dev.heddle.annotations.Edge;
import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.Const;
import dev.heddle.runtime.spi.cpu.Primitives;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.OptionalInt;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Prints subscripts of parameters, tables and local arrays. A parameter's checks and boundaries go into one small method
 * per array, which keeps the body under the size at which the JIT compiler gives up.
 */
final class ArrayPrinter {
    /** Under the limit of a string constant. */
    private static final int PIECE = 60_000;

    /** A near read takes twice the bytecode, so only a method's first ones are. */
    private static final int MAX_NEAR_READS = 64;

    private final JavaClass type;
    private final JavaMethod method;
    private int nearReads;

    ArrayPrinter(JavaClass type, JavaMethod method) {
        this.type = type;
        this.method = method;
    }

    String length(Array.Parameter array, int axis) {
        return method.fetch("int", "length" + array.position() + "x" + axis, gather(array) + ".length(" + axis + ")");
    }

    String clear(Array.Local array) {
        return "java.util.Arrays.fill(" + storage(array) + ", " + ScalarPrinter.literal(Const.zero(array.type()))
                + ");";
    }

    /**
     * One cell, which for a local array can be assigned to.
     *
     * @param site the failure of a subscript that is out of range, if one can be
     */
    String cell(Array array, List<String> subscripts, OptionalInt site) {
        if (array instanceof Array.Parameter parameter) {
            String name = (site.isPresent() ? "read" : "fetch") + parameter.position();
            type.member(name, () -> reader(name, parameter, site.isPresent()).toString());
            return nearReads++ < MAX_NEAR_READS
                    ? near(name, parameter, subscripts, site.orElse(-1))
                    : call(name, parameter, subscripts, site.orElse(-1));
        }
        Array.Fixed fixed = (Array.Fixed) array;
        String position = "0";
        for (int axis = 0; axis < subscripts.size(); axis++) {
            int extent = fixed.shape().get(axis);
            String subscript = site.isEmpty()
                    ? subscripts.get(axis)
                    : "KernelFault.checked(" + subscripts.get(axis) + ", " + extent + ", " + site.getAsInt() + ")";
            position = axis == 0 ? subscript : "(" + position + ") * " + extent + " + " + subscript;
        }
        return storage(fixed) + "[" + position + "]";
    }

    /** A statement that fails where a read of this cell would. */
    String check(Array.Parameter array, List<String> subscripts, int site) {
        String name = "check" + array.position();
        type.member(name, () -> {
            JavaMethod checker = accessor("void", name, array);
            guard(checker, array, "return;", true);
            return checker.toString();
        });
        return call(name, array, subscripts, site) + ";";
    }

    private String call(String name, Array.Parameter array, List<String> subscripts, int site) {
        return name + "(" + gather(array) + ", " + String.join(", ", subscripts) + ", " + site + ")";
    }

    /**
     * Reads a cell inside a grid of one chunk from locals, which the JIT compiler would otherwise load again at every
     * read. Any other cell is left to the reader.
     */
    private String near(String reader, Array.Parameter array, List<String> subscripts, int site) {
        String cells = array.type().javaName() + "[]";
        String grid = gather(array);
        List<String> parameters = new ArrayList<>(List.of(cells + " cells", "int origin"));
        List<String> arguments = new ArrayList<>(List.of(
                method.fetch(cells, grid + "Cells", "(" + cells + ") " + grid + ".nearChunk()"),
                method.fetch("int", grid + "Origin", grid + ".nearOrigin()")));
        StringJoiner inside = new StringJoiner(" && ");
        StringJoiner position = new StringJoiner(" + ").add("origin");
        StringJoiner own = new StringJoiner(", ");
        for (int axis = 0; axis < array.rank(); axis++) {
            parameters.addAll(List.of("int length" + axis, "int stride" + axis, "int i" + axis));
            arguments.addAll(List.of(
                    method.fetch("int", grid + "Length" + axis, grid + ".nearLength(" + axis + ")"),
                    method.fetch("int", grid + "Stride" + axis, grid + ".nearStride(" + axis + ")"),
                    subscripts.get(axis)));
            inside.add("Edges.inside(i" + axis + ", length" + axis + ")");
            position.add("i" + axis + " * stride" + axis);
            own.add("i" + axis);
        }
        String name = reader + "Near";
        type.member(name, () -> {
            JavaMethod near = new JavaMethod("private static " + array.type().javaName() + " " + name
                    + "(Gather array, " + String.join(", ", parameters) + ", int site)");
            near.line("return " + inside + " ? cells[" + position + "] : " + reader + "(array, " + own + ", site);");
            return near.toString();
        });
        return call(name, array, arguments, site);
    }

    private static JavaMethod reader(String name, Array.Parameter array, boolean checked) {
        JavaMethod reader = accessor(array.type().javaName(), name, array);
        guard(reader, array, "return " + ScalarPrinter.literal(array.fill()) + ";", checked);
        StringJoiner subscripts = new StringJoiner(", ");
        for (int axis = 0; axis < array.rank(); axis++) {
            Edge edge = array.edges().get(axis);
            subscripts.add(
                    edge == Edge.THROW || edge == Edge.CONSTANT
                            ? "i" + axis
                            : "Edges." + edge.name().toLowerCase(Locale.ROOT) + onAxis(axis));
        }
        reader.line("long cell = array.cell(" + subscripts + ");");
        reader.line("return ((" + array.type().javaName() + "[]) array.chunk(cell))[array.position(cell)];");
        return reader;
    }

    private static JavaMethod accessor(String returned, String name, Array.Parameter array) {
        String subscripts = IntStream.range(0, array.rank())
                .mapToObj(axis -> "int i" + axis)
                .collect(Collectors.joining(", "));
        return new JavaMethod(
                "private static " + returned + " " + name + "(Gather array, " + subscripts + ", int site)");
    }

    /** A constant edge comes first, since it wins at a corner. */
    private static void guard(JavaMethod accessor, Array.Parameter array, String beyondConstant, boolean checked) {
        for (int axis = 0; axis < array.rank(); axis++) {
            if (array.edges().get(axis) == Edge.CONSTANT) {
                accessor.line("if (!Edges.inside" + onAxis(axis) + ") " + beyondConstant);
            }
        }
        for (int axis = 0; checked && axis < array.rank(); axis++) {
            Edge edge = array.edges().get(axis);
            if (edge != Edge.CONSTANT) {
                String exists = edge == Edge.THROW ? "Edges.inside" + onAxis(axis) : "array.length(" + axis + ") > 0";
                accessor.line("KernelFault.unless(" + exists + ", site);");
            }
        }
    }

    private static String onAxis(int axis) {
        return "(i" + axis + ", array.length(" + axis + "))";
    }

    private String gather(Array.Parameter array) {
        return method.fetch("Gather", "array" + array.position(), "row.arrays[" + array.position() + "]");
    }

    private String storage(Array.Fixed array) {
        String name = type.nameOf(array, array.name());
        String element = array.type().javaName();
        if (array instanceof Array.Table table) {
            return type.member(
                    name,
                    () -> "private static final " + element + "[] " + name + " = (" + element
                            + "[]) Primitives.decode(ElementType."
                            + table.type().name() + pieces(table) + ");");
        }
        return method.fetch(element + "[]", name, "new " + element + "[" + array.size() + "]");
    }

    private static String pieces(Array.Table table) {
        String text =
                Primitives.encode(table.values().stream().mapToLong(Const::bits).toArray());
        StringBuilder pieces = new StringBuilder();
        for (int at = 0; at < text.length(); at += PIECE) {
            pieces.append(", \"")
                    .append(text, at, Math.min(text.length(), at + PIECE))
                    .append('"');
        }
        return pieces.toString();
    }
}
