package dev.heddle.processor.jvm;

import static dev.heddle.runtime.format.FailureReport.NO_PARAMETER;
import static dev.heddle.runtime.format.FailureReport.axisCode;

import dev.heddle.annotations.Edge;
import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Failure;
import dev.heddle.processor.ir.KernelForms;
import dev.heddle.processor.ir.Label;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.UnaryOp;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.ir.Walk;
import dev.heddle.processor.lowering.Nesting;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Prints IR as Java statements. The IR has Java's semantics, so each node is just its Java spelling. */
final class ScalarPrinter {
    private final JavaClass type;
    private final JavaMethod method;
    private final KernelForms forms;
    private final ArrayPrinter arrays;
    private final Context context;
    private final Frame frame;
    private Predicate<Stmt.Block> isPart = block -> false;

    /** In a part, the labels around it that it leaves by returning their places here, from 1. */
    private final List<Label> exits;

    /** The loop around a body. */
    interface Context {
        /** The text of a leaf that the loop supplies, such as a tap or the last index, or null for any other. */
        @Nullable
        String leaf(JavaMethod method, Expr leaf);

        /** The locals that a part needs for this, each as a type and a name. */
        default List<String> locals() {
            return List.of();
        }
    }

    ScalarPrinter(JavaClass type, JavaMethod method, KernelForms forms, Context context) {
        this(type, method, forms, context, new Frame(type), List.of());
    }

    private ScalarPrinter(
            JavaClass type, JavaMethod method, KernelForms forms, Context context, Frame frame, List<Label> exits) {
        this.type = type;
        this.method = method;
        this.forms = forms;
        this.context = context;
        this.frame = frame;
        this.exits = exits;
        this.arrays = new ArrayPrinter(type, method, frame);
    }

    void print(List<Stmt> statements) {
        statements.forEach(this::print);
    }

    /** Prints a body's statements in as many methods as the JIT compiler needs. Its results can then be named here. */
    void printOutlined(Body flat) {
        // The JIT compiler knows a loop's test only where it stands in its `if`, and computes one side of a `?:`.
        Body body = Nesting.nest(flat);
        Outline outline = new Outline(body);
        if (!outline.isCut()) {
            print(body.statements());
            return;
        }
        frame.createIn(method);
        Walk.all(Stmt.Declare.class, body.statements()).forEach(declare -> frame.hold(declare.array()));
        List<Var> operands = new ArrayList<>();
        for (Var variable : outline.shared()) {
            if (outline.declares(variable)) {
                frame.hold(variable);
            } else if (!isArgument(variable)) {
                String local = name(variable);
                frame.hold(variable);
                declare(variable, local);
                operands.add(variable);
            }
        }
        isPart = outline::isPart;
        print(outline.statements());
        operands.forEach(frame::release);
    }

    void declare(Var variable, String value) {
        method.line(
                (frame.holds(variable) ? "" : variable.type().javaName() + " ") + name(variable) + " = " + value + ";");
    }

    String text(Expr expression) {
        String given = context.leaf(method, expression);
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
        } else if (statement instanceof Stmt.Check check && !check.bound().isEmpty()) {
            List<String> bound = texts(check.bound());
            method.line("if (!" + text(check.condition()) + ") throw KernelFault.outOfBounds("
                    + site(check.failure()).orElseThrow() + ", " + axisCode(NO_PARAMETER, 0) + " + "
                    + String.join(", ", bound) + ");");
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
        } else if (statement instanceof Stmt.Block block && isPart.test(block)) {
            printPart(block);
        } else if (statement instanceof Stmt.Block block) {
            method.block(name(block.label()) + ":", () -> print(block.body()));
        } else if (statement instanceof Stmt.Loop loop) {
            method.block("if (true) " + name(loop.label()) + ": while (true)", () -> print(loop.body()));
        } else if (statement instanceof Stmt.Break leave) {
            int exit = exits.indexOf(leave.label()) + 1;
            method.line("if (true) " + (exit > 0 ? "return " + exit : "break " + name(leave.label())) + ";");
        } else if (!(statement instanceof Stmt.Line)) {
            throw new IllegalArgumentException("Not a statement of a kernel's body: " + statement);
        }
    }

    private void printPart(Stmt.Block block) {
        String name = name(block.label());
        List<Label> leaves = Outline.exits(block);
        List<String> parameters = new ArrayList<>(context.locals());
        parameters.add(type.name() + " " + Frame.NAME);
        JavaMethod part = new JavaMethod("private static int " + name + "(" + String.join(", ", parameters) + ")");
        new ScalarPrinter(type, part, forms, context, frame, leaves).print(block.body());
        part.line("return 0;");
        type.add(part);
        String arguments = parameters.stream()
                .map(parameter -> parameter.substring(parameter.indexOf(' ') + 1))
                .collect(Collectors.joining(", "));
        method.block("switch (" + name + "(" + arguments + "))", () -> {
            for (int exit = 0; exit < leaves.size(); exit++) {
                method.line("case " + (exit + 1) + ": break " + name(leaves.get(exit)) + ";");
            }
        });
    }

    /** The runtime never gives taps an empty array, so only an edge that throws can fail. */
    private void checkTap(Stmt.CheckTap check) {
        Array.Parameter array = check.tap().array();
        if (array.has(Edge.THROW)) {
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
        return failure == null ? OptionalInt.empty() : OptionalInt.of(type.site(forms.failures(), failure));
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

    /** Any method can fetch these for itself. */
    private boolean isArgument(Var variable) {
        return forms.general().indices().contains(variable)
                || forms.general().scalars().contains(variable);
    }

    private String name(Var variable) {
        String name = type.nameOf(variable, variable.name());
        return frame.holds(variable) ? frame.field(variable.type().javaName(), name, "") : name;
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
