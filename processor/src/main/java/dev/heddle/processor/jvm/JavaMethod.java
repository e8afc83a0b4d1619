package dev.heddle.processor.jvm;

import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.Walk;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The source of one generated method: what it fetches once, on demand, and then its statements. */
final class JavaMethod {
    private final String header;
    private final Map<String, String> prologue = new LinkedHashMap<>();
    private final StringBuilder body = new StringBuilder();

    JavaMethod(String header) {
        this.header = header;
    }

    String header() {
        return header;
    }

    /** Declares a local at the top of the method unless it is there, and returns its name. */
    String fetch(String type, String name, String value) {
        prologue.putIfAbsent(name, type + " " + name + " = " + value + ";\n");
        return name;
    }

    /** The cells of one component of a {@code Strip}. */
    String array(String strip, int component, Type type) {
        String arrayType = type.javaName() + "[]";
        return fetch(
                arrayType, local(strip) + component, "(" + arrayType + ") " + strip + ".arrays[" + component + "]");
    }

    /** Where one component of a {@code Strip} starts. */
    String start(String strip, int component) {
        return fetch("int", local(strip) + "At" + component, strip + ".at[" + component + "]");
    }

    String cell(String strip, int component, Type type, String position) {
        return array(strip, component, type) + "[" + start(strip, component) + " + " + position + "]";
    }

    void line(String statement) {
        body.append(statement).append('\n');
    }

    void block(String opening, Runnable contents) {
        line(opening + " {");
        contents.run();
        line("}");
    }

    /** Prints some statements, and tells their failure where in its row the element is. */
    void atPosition(String position, List<Stmt> statements, Runnable print) {
        if (Walk.any(statements, statement -> statement.failure() != null)) {
            block("try", print);
            line("catch (KernelFault fault) { throw fault.atPosition(" + position + "); }");
        } else {
            print.run();
        }
    }

    private static String local(String strip) {
        return strip.substring(strip.indexOf('.') + 1);
    }

    @Override
    public String toString() {
        return header + " {\n" + String.join("", prologue.values()) + body + "}";
    }
}
