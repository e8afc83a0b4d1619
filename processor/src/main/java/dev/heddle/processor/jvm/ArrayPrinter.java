package dev.heddle.processor.jvm;

import static dev.heddle.runtime.format.FailureReport.NO_PARAMETER;
import static dev.heddle.runtime.format.FailureReport.axisCode;

import dev.heddle.annotations.Edge;
import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.Const;
import dev.heddle.runtime.format.Sides;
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
    private final Frame frame;
    private int nearReads;

    ArrayPrinter(JavaClass type, JavaMethod method, Frame frame) {
        this.frame = frame;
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
                    ? near(name, parameter, subscripts, site)
                    : call(name, parameter, subscripts, site.orElse(-1));
        }
        Array.Fixed fixed = (Array.Fixed) array;
        String position = "0";
        for (int axis = 0; axis < subscripts.size(); axis++) {
            int extent = fixed.shape().get(axis);
            String subscript = site.isEmpty()
                    ? subscripts.get(axis)
                    : "KernelFault.checked(" + subscripts.get(axis) + ", " + extent + ", " + site.getAsInt() + ", "
                            + axisCode(NO_PARAMETER, axis) + ")";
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
     * Reads a cell of a grid of one chunk from locals, which the JIT compiler would otherwise load again at every read.
     * It makes no call even at a plain edge, since one call in a loop keeps all of that loop's checks in it.
     */
    private String near(String reader, Array.Parameter array, List<String> subscripts, OptionalInt site) {
        String cells = array.type().javaName() + "[]";
        String grid = gather(array);
        List<String> parameters = new ArrayList<>(List.of("boolean near", cells + " cells", "int origin"));
        List<String> arguments = new ArrayList<>(List.of(
                method.fetch("boolean", grid + "Near", grid + ".isNear()"),
                method.fetch(cells, grid + "Cells", "(" + cells + ") " + grid + ".nearChunk()"),
                method.fetch("int", grid + "Origin", grid + ".nearOrigin()")));
        for (int axis = 0; axis < array.rank(); axis++) {
            parameters.addAll(List.of("int length" + axis, "int stride" + axis, "int i" + axis));
            arguments.addAll(List.of(
                    length(array, axis),
                    method.fetch("int", grid + "Stride" + axis, grid + ".nearStride(" + axis + ")"),
                    subscripts.get(axis)));
        }
        String name = reader + "Near";
        type.member(name, () -> {
            JavaMethod near = new JavaMethod("private static " + array.type().javaName() + " " + name
                    + "(Gather array, " + String.join(", ", parameters) + ", int site)");
            String fallBack = "return " + reader + "(array, " + eachAxis(array, "i") + ", site);";
            near.line("if (!near) " + fallBack);
            IntStream.range(0, array.rank())
                    .filter(axis -> !array.edges().get(axis).arePlain())
                    .forEach(axis -> near.line(ifOutside(axis) + fallBack));
            readNear(near, array, site.isPresent());
            return near.toString();
        });
        return call(name, array, arguments, site.orElse(-1));
    }

    /** The comparisons are written out, so that the JIT compiler profiles them for this array alone. */
    private static void readNear(JavaMethod near, Array.Parameter array, boolean checked) {
        int last = array.rank() - 1;
        for (int axis = 0; axis <= last; axis++) {
            if (array.edges().get(axis).areBoth(Edge.CONSTANT)) {
                near.line(ifOutside(axis) + "return " + ScalarPrinter.literal(array.fill()) + ";");
            }
        }
        for (int axis = 0; axis <= last; axis++) {
            Sides sides = array.edges().get(axis);
            // Under other rules, as under a constant edge, the subscript is inside by now.
            Edge edge = sides.arePlain() ? sides.lower() : Edge.CONSTANT;
            String subscript = "i" + axis;
            if (edge == Edge.THROW && checked) {
                near.line(ifOutside(axis) + outOfBounds(array, axis, "length" + axis));
            } else if (edge == Edge.CLAMP && axis < last) {
                // Dearer than a branch, but it can be lifted out of a loop along the row.
                near.line(subscript + " = Edges.clamp(" + subscript + ", length" + axis + ");");
            } else if (edge == Edge.CLAMP) {
                near.line(ifOutside(axis) + subscript + " = " + subscript + " < 0 ? 0 : length" + axis + " - 1;");
            } else if (edge != Edge.THROW && edge != Edge.CONSTANT) {
                near.line(
                        ifOutside(axis) + subscript + " = " + rule(edge) + "(" + subscript + ", length" + axis + ");");
            }
            if (axis < last) {
                near.line("origin += " + subscript + " * stride" + axis + ";");
            }
        }
        near.line("if (stride" + last + " == 1) return cells[origin + i" + last + "];");
        near.line("return cells[origin + i" + last + " * stride" + last + "];");
    }

    private static String ifOutside(int axis) {
        return "if (i" + axis + " < 0 || i" + axis + " >= length" + axis + ") ";
    }

    private static String rule(Edge edge) {
        return "Edges." + edge.name().toLowerCase(Locale.ROOT);
    }

    private static String eachAxis(Array.Parameter array, String prefix) {
        return IntStream.range(0, array.rank()).mapToObj(axis -> prefix + axis).collect(Collectors.joining(", "));
    }

    private JavaMethod reader(String name, Array.Parameter array, boolean checked) {
        JavaMethod reader = accessor(array.type().javaName(), name, array);
        guard(reader, array, "return " + ScalarPrinter.literal(array.fill()) + ";", checked);
        StringJoiner subscripts = new StringJoiner(", ");
        for (int axis = 0; axis < array.rank(); axis++) {
            Edge edge = array.edges().get(axis).lower();
            if (array.edges().get(axis).arePlain()) {
                subscripts.add(edge == Edge.THROW || edge == Edge.CONSTANT ? "i" + axis : rule(edge) + onAxis(axis));
            } else {
                subscripts.add(underSides("locate", array, axis));
            }
        }
        reader.line("long cell = array.cell(" + subscripts + ");");
        String element = array.type().javaName();
        reader.line(element + " value = ((" + element + "[]) array.chunk(cell))[array.position(cell)];");
        for (int axis = 0; axis < array.rank(); axis++) {
            if (array.edges().get(axis).include(Edge.REFLECT_ODD)) {
                reader.line("for (int flips = " + underSides("flips", array, axis) + "; flips > 0; flips--) value = ("
                        + element + ") (2 * " + ScalarPrinter.literal(array.fill()) + " - value);");
            }
        }
        reader.line("return value;");
        return reader;
    }

    private static JavaMethod accessor(String returned, String name, Array.Parameter array) {
        return new JavaMethod("private static " + returned + " " + name + "(Gather array, " + eachAxis(array, "int i")
                + ", int site)");
    }

    /** A constant edge comes first, since it wins at a corner. */
    private void guard(JavaMethod accessor, Array.Parameter array, String beyondConstant, boolean checked) {
        for (int axis = 0; axis < array.rank(); axis++) {
            if (array.edges().get(axis).areBoth(Edge.CONSTANT)) {
                accessor.line("if (!Edges.inside" + onAxis(axis) + ") " + beyondConstant);
            } else if (array.edges().get(axis).include(Edge.CONSTANT)) {
                accessor.line("if (" + underSides("locate", array, axis) + " == Edges.FILLED) " + beyondConstant);
            }
        }
        for (int axis = 0; checked && axis < array.rank(); axis++) {
            Sides sides = array.edges().get(axis);
            if (!sides.areBoth(Edge.CONSTANT)) {
                String exists = sides.areBoth(Edge.THROW)
                        ? "Edges.inside" + onAxis(axis)
                        : sides.include(Edge.THROW)
                                ? underSides("locate", array, axis) + " >= 0"
                                : "array.length(" + axis + ") > 0";
                accessor.line("if (!(" + exists + ")) " + outOfBounds(array, axis, "array.length(" + axis + ")"));
            }
        }
    }

    private static String outOfBounds(Array.Parameter array, int axis, String length) {
        return "throw KernelFault.outOfBounds(site, " + axisCode(array.position(), axis) + ", i" + axis + ", " + length
                + ");";
    }

    /** A call of one of the methods of {@code Edges} that take both rules of an axis. */
    private String underSides(String function, Array.Parameter array, int axis) {
        String name = "sides" + array.position() + "x" + axis;
        String declaration = "private static final %1$s %2$s = %1$s.parse(\"%3$s\");"
                .formatted(Sides.class.getName(), name, array.edges().get(axis));
        return "Edges." + function + "(" + type.member(name, () -> declaration) + ", i" + axis + ", array.length("
                + axis + "))";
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
        return frame.holds(array)
                ? frame.field(element + "[]", name, " = new " + element + "[" + array.size() + "]")
                : method.fetch(element + "[]", name, "new " + element + "[" + array.size() + "]");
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
