package dev.heddle.processor.ir.tools;

import static java.util.stream.Collectors.joining;

import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Failure;
import dev.heddle.processor.ir.Gathering;
import dev.heddle.processor.ir.Kernel;
import dev.heddle.processor.ir.Label;
import dev.heddle.processor.ir.Operator;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Tap;
import dev.heddle.processor.ir.UnaryOp;
import dev.heddle.processor.ir.Var;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Writes IR as text for people. Nothing reads it back. */
public final class IrPrinter {
    private final StringBuilder text = new StringBuilder();
    private final IdentityHashMap<Object, String> names = new IdentityHashMap<>();
    private final Map<String, Integer> uses = new HashMap<>();
    private final List<Var> indices;

    private IrPrinter(List<Var> indices) {
        this.indices = indices;
    }

    public static String print(Kernel kernel) {
        IrPrinter printer = new IrPrinter(kernel.indices());
        printer.header(kernel);
        printer.body(kernel.body());
        if (kernel.gathering() instanceof Gathering.Combining combining) {
            Operator operator = combining.operator();
            printer.line(
                    0,
                    "operator (" + printer.declarations(operator.left()) + ") ("
                            + printer.declarations(operator.right()) + ") identity "
                            + printer.list(operator.identity()));
            printer.body(operator.body());
        }
        return printer.text.toString();
    }

    /** Prints a body that has no taps. */
    public static String print(Body body) {
        IrPrinter printer = new IrPrinter(List.of());
        printer.body(body);
        return printer.text.toString();
    }

    private void header(Kernel kernel) {
        String arrays = kernel.arrays().stream()
                .map(array -> array.type().javaName() + " " + array.name() + array.edges())
                .collect(joining(", "));
        line(
                0,
                kernel.gathering().getClass().getSimpleName() + " " + kernel.name() + " indices ("
                        + declarations(kernel.indices()) + ") scalars (" + declarations(kernel.scalars()) + ") arrays ("
                        + arrays + ")" + (kernel.fastMath() ? " fast math" : ""));
    }

    private void body(Body body) {
        statements(1, body.statements());
        line(1, "yield " + list(body.results()));
    }

    private void statements(int depth, List<Stmt> statements) {
        for (Stmt statement : statements) {
            String declared = statement.declared().isEmpty() ? "" : declarations(statement.declared()) + " = ";
            Failure failure = statement.failure();
            line(
                    depth,
                    declared
                            + head(statement)
                            + (failure == null ? "" : " or " + failure.kind() + " at line " + failure.line()));
            List<List<Stmt>> nested = statement.nested();
            for (int i = 0; i < nested.size(); i++) {
                if (i > 0 && !nested.get(i).isEmpty()) {
                    line(depth, "else");
                }
                statements(depth + 1, nested.get(i));
            }
        }
    }

    private String head(Stmt statement) {
        if (statement instanceof Stmt.Let let) {
            return expression(let.value());
        } else if (statement instanceof Stmt.Assign assign) {
            return expression(assign.target()) + " := " + expression(assign.value());
        } else if (statement instanceof Stmt.Read read) {
            return name(read.array(), read.array().name()) + "[" + list(read.subscripts()) + "]";
        } else if (statement instanceof Stmt.Declare declare) {
            Array.Local array = declare.array();
            return array.type().javaName() + " " + name(array, array.name()) + array.shape();
        } else if (statement instanceof Stmt.Write write) {
            return name(write.array(), write.array().name()) + "[" + list(write.subscripts()) + "] := "
                    + expression(write.value());
        } else if (statement instanceof Stmt.Divide divide) {
            return operand(divide.dividend()) + " " + divide.op().symbol() + " " + operand(divide.divisor());
        } else if (statement instanceof Stmt.CheckTap check) {
            return "check " + expression(check.tap());
        } else if (statement instanceof Stmt.Block block) {
            return "block " + label(block.label());
        } else if (statement instanceof Stmt.Loop loop) {
            return "loop " + label(loop.label());
        } else if (statement instanceof Stmt.Break leave) {
            return "break " + label(leave.label());
        } else if (statement instanceof Stmt.Line line) {
            return "// " + line.file() + ":" + line.line();
        }
        return keyword(statement) + " " + list(statement.operands());
    }

    private String expression(Expr expression) {
        if (expression instanceof Const constant) {
            return constant(constant);
        } else if (expression instanceof Var variable) {
            return name(variable, variable.name());
        } else if (expression instanceof Tap tap) {
            return tap.array().name()
                    + tap.subscripts().stream().map(this::subscript).collect(joining(", ", "<", ">"));
        } else if (expression instanceof Expr.Unary unary) {
            return (unary.op() == UnaryOp.NEGATE ? "-" : "not ") + operand(unary.operand());
        } else if (expression instanceof Expr.Binary binary) {
            return operand(binary.left()) + " " + binary.op().symbol() + " " + operand(binary.right());
        } else if (expression instanceof Expr.Length length) {
            return "length(" + length.array().name() + ", " + length.axis() + ")";
        }
        String function = expression instanceof Expr.Call call
                ? call.function().javaName()
                : expression instanceof Expr.Cast ? expression.type().javaName() : keyword(expression);
        return function + "(" + list(expression.operands()) + ")";
    }

    private String operand(Expr operand) {
        return operand instanceof Expr.Binary ? "(" + expression(operand) + ")" : expression(operand);
    }

    private String subscript(Tap.Subscript subscript) {
        int offset = subscript.offset();
        return expression(indices.get(subscript.index())) + (offset > 0 ? "+" : "") + (offset == 0 ? "" : offset);
    }

    private static String constant(Const constant) {
        return switch (constant.type()) {
            case BOOLEAN -> String.valueOf(constant.asBoolean());
            case BYTE, SHORT, CHAR -> constant.type().javaName() + "(" + constant.bits() + ")";
            case INT -> String.valueOf(constant.bits());
            case LONG -> constant.bits() + "L";
            case FLOAT -> constant.asFloat() + "f";
            case DOUBLE -> String.valueOf(constant.asDouble());
        };
    }

    private static String keyword(Object node) {
        return node.getClass().getSimpleName().toLowerCase(Locale.ROOT);
    }

    private String list(List<? extends Expr> expressions) {
        return expressions.stream().map(this::expression).collect(joining(", "));
    }

    private String declarations(List<Var> variables) {
        return variables.stream()
                .map(v -> (v.isMutable() ? "var " : "") + v.type().javaName() + " " + expression(v))
                .collect(joining(", "));
    }

    private String label(Label label) {
        return name(label, label.name());
    }

    private String name(Object node, String hint) {
        return names.computeIfAbsent(node, unnamed -> {
            int use = uses.merge(hint, 1, Integer::sum);
            return use == 1 && !hint.isEmpty() ? hint : hint + "#" + use;
        });
    }

    private void line(int depth, String line) {
        text.append("  ".repeat(depth)).append(line).append('\n');
    }
}
