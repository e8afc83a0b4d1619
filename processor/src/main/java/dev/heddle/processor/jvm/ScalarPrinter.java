package dev.heddle.processor.jvm;

import dev.heddle.annotations.Edge;
import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Failure;
import dev.heddle.processor.ir.KernelForms;
import dev.heddle.processor.ir.Label;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.UnaryOp;
import dev.heddle.processor.ir.Var;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Prints IR as Java statements. The IR has Java's semantics, so each node is just its Java spelling. */
final class ScalarPrinter {
    private final JavaClass type;
    private final JavaMethod method;
    private final KernelForms forms;
    private final ArrayPrinter arrays;

    /** The text of the leaves that the loop around the body supplies: taps and the last index. */
    private final Function<Expr, @Nullable String> supplied;

    ScalarPrinter(JavaClass type, JavaMethod method, KernelForms forms, Function<Expr, @Nullable String> supplied) {
        this.type = type;
        this.method = method;
        this.forms = forms;
        this.supplied = supplied;
        this.arrays = new ArrayPrinter(type, method);
    }

    void print(List<Stmt> statements) {
        statements.forEach(this::print);
    }

    void declare(Var variable, String value) {
        method.line(variable.type().javaName() + " " + name(variable) + " = " + value + ";");
    }

    String text(Expr expression) {
        String given = supplied.apply(expression);
        if (given != null) {
            return given;
        } else if (expression instanceof Const constant) {
            return literal(constant);
        } else if (expression instanceof Var variable) {
            return variable(variable);
        } else if (expression instanceof Expr.Unary unary) {
            String symbol = unary.op() == UnaryOp.NEGATE ? "-" : unary.type() == Type.BOOLEAN ? "!" : "~";
            return "(" + symbol + text(unary.operand()) + ")";
        } else if (expression instanceof Expr.Binary binary) {
            return "(" + text(binary.left()) + " " + binary.op().symbol() + " " + text(binary.right()) + ")";
        } else if (expression instanceof Expr.Select select) {
            return "(" + text(select.condition()) + " ? " + text(select.ifTrue()) + " : " + text(select.ifFalse())
                    + ")";
        } else if (expression instanceof Expr.Cast cast) {
            return "((" + cast.type().javaName() + ") " + text(cast.operand()) + ")";
        } else if (expression instanceof Expr.Call call) {
            return "((" + call.type().javaName() + ") " + function(call) + "("
                    + String.join(", ", texts(call.operands())) + "))";
        } else if (expression instanceof Expr.Length length) {
            return arrays.length(length.array(), length.axis());
        }
        throw new IllegalArgumentException("Not an expression of a kernel's body: " + expression);
    }

    static String literal(Const constant) {
        return switch (constant.type()) {
            case BOOLEAN -> Boolean.toString(constant.asBoolean());
            case BYTE, SHORT, CHAR, INT -> "((" + constant.type().javaName() + ") " + constant.bits() + ")";
            case LONG -> "(" + constant.bits() + "L)";
            case FLOAT ->
                Float.isFinite(constant.asFloat())
                        ? "(" + Float.toHexString(constant.asFloat()) + "f)"
                        : "Float.intBitsToFloat(" + constant.asInt() + ")";
            case DOUBLE ->
                Double.isFinite(constant.asDouble())
                        ? "(" + Double.toHexString(constant.asDouble()) + ")"
                        : "Double.longBitsToDouble(" + constant.bits() + "L)";
        };
    }

    private void print(Stmt statement) {
        if (statement instanceof Stmt.Let let) {
            declare(let.target(), text(let.value()));
        } else if (statement instanceof Stmt.Assign assign) {
            method.line(name(assign.target()) + " = " + text(assign.value()) + ";");
        } else if (statement instanceof Stmt.Read read) {
            declare(read.target(), arrays.cell(read.array(), texts(read.subscripts()), site(read.failure())));
        } else if (statement instanceof Stmt.Declare declare) {
            method.line(arrays.clear(declare.array()));
        } else if (statement instanceof Stmt.Write write) {
            method.line(arrays.cell(write.array(), texts(write.subscripts()), site(write.failure())) + " = "
                    + text(write.value()) + ";");
        } else if (statement instanceof Stmt.Divide divide) {
            check(text(divide.divisor()) + " != 0", divide.failure());
            declare(
                    divide.target(),
                    text(divide.dividend()) + " " + divide.op().symbol() + " " + text(divide.divisor()));
        } else if (statement instanceof Stmt.Check check) {
            check(text(check.condition()), check.failure());
        } else if (statement instanceof Stmt.CheckTap check) {
            checkTap(check);
        } else {
            printControl(statement);
        }
    }

    /** Jumps and endless loops stand under {@code if (true)}, since javac refuses the unreachable code that IR allows. */
    private void printControl(Stmt statement) {
        if (statement instanceof Stmt.If branch) {
            method.block("if (" + text(branch.condition()) + ")", () -> print(branch.ifTrue()));
            if (!branch.ifFalse().isEmpty()) {
                method.block("else", () -> print(branch.ifFalse()));
            }
        } else if (statement instanceof Stmt.Block block) {
            method.block(name(block.label()) + ":", () -> print(block.body()));
        } else if (statement instanceof Stmt.Loop loop) {
            method.block("if (true) " + name(loop.label()) + ": while (true)", () -> print(loop.body()));
        } else if (statement instanceof Stmt.Break leave) {
            method.line("if (true) break " + name(leave.label()) + ";");
        } else if (!(statement instanceof Stmt.Line)) {
            throw new IllegalArgumentException("Not a statement of a kernel's body: " + statement);
        }
    }

    /** The runtime never gives taps an empty array, so only an edge that throws can fail. */
    private void checkTap(Stmt.CheckTap check) {
        Array.Parameter array = check.tap().array();
        if (array.edges().contains(Edge.THROW)) {
            List<String> subscripts = check.tap().subscripts().stream()
                    .map(subscript ->
                            text(forms.general().indices().get(subscript.index())) + " + " + subscript.offset())
                    .toList();
            method.line(arrays.check(array, subscripts, site(check.failure()).orElseThrow()));
        }
    }

    private void check(String condition, Failure failure) {
        method.line("KernelFault.unless(" + condition + ", " + site(failure).orElseThrow() + ");");
    }

    private OptionalInt site(@Nullable Failure failure) {
        return failure == null
                ? OptionalInt.empty()
                : OptionalInt.of(forms.failures().indexOf(failure));
    }

    private List<String> texts(List<Expr> expressions) {
        return expressions.stream().map(this::text).toList();
    }

    private String variable(Var variable) {
        int index = forms.general().indices().indexOf(variable);
        if (index >= 0) {
            return method.fetch("int", name(variable), "row.index[" + index + "]");
        }
        int scalar = forms.general().scalars().indexOf(variable);
        if (scalar < 0) {
            return name(variable);
        }
        String bits = "row.scalars[" + scalar + "]";
        String value =
                switch (variable.type()) {
                    case BOOLEAN -> bits + " != 0";
                    case FLOAT -> "Float.intBitsToFloat((int) " + bits + ")";
                    case DOUBLE -> "Double.longBitsToDouble(" + bits + ")";
                    default -> "(" + variable.type().javaName() + ") " + bits;
                };
        return method.fetch(variable.type().javaName(), name(variable), value);
    }

    private String name(Var variable) {
        return type.nameOf(variable, variable.name());
    }

    private String name(Label label) {
        return type.nameOf(label, label.name());
    }

    private static String function(Expr.Call call) {
        boolean narrow = call.operands().get(0).type().bytes() == Integer.BYTES;
        return switch (call.function()) {
            case BIT_COUNT, LEADING_ZEROS, TRAILING_ZEROS ->
                (narrow ? "Integer." : "Long.") + call.function().javaName();
            case FROM_BITS -> narrow ? "Float.intBitsToFloat" : "Double.longBitsToDouble";
            case TO_BITS -> narrow ? "Float.floatToRawIntBits" : "Double.doubleToRawLongBits";
            default -> "Math." + call.function().javaName();
        };
    }
}
