package dev.heddle.processor.jvm;

import static dev.heddle.processor.jvm.Rows.ROW;
import static dev.heddle.processor.jvm.bytecode.Values.callStatic;
import static dev.heddle.processor.jvm.bytecode.Values.literal;
import static dev.heddle.processor.jvm.bytecode.Values.number;
import static dev.heddle.processor.jvm.bytecode.Values.primitive;
import static dev.heddle.runtime.format.FailureReport.NO_PARAMETER;
import static dev.heddle.runtime.format.FailureReport.axisCode;

import dev.heddle.annotations.Edge;
import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.BinaryOp;
import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Failure;
import dev.heddle.processor.ir.Kernel;
import dev.heddle.processor.ir.Label;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Tap;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.ir.Walk;
import dev.heddle.processor.jvm.bytecode.JvmMethod;
import dev.heddle.processor.jvm.bytecode.Value;
import dev.heddle.processor.jvm.bytecode.Value.Local;
import dev.heddle.processor.lowering.Nesting;
import dev.heddle.runtime.spi.cpu.KernelFault;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Writes IR into a JVM method. The IR has Java's semantics, so each node is just the JVM's own. */
final class ScalarWriter {
    private final Form form;
    private final JvmMethod method;
    private final Kernel kernel;
    private final ArrayWriter arrays;
    private final Context context;
    private final Frame frame;
    private Predicate<Stmt.Block> isPart = block -> false;

    /** In a part, the labels around it that it leaves by returning their places here, from 1. */
    private final List<Label> exits;

    /** The loop around a body. */
    interface Context {
        /** A leaf that the loop supplies, such as a tap or the last index, or null for any other. */
        @Nullable
        Value leaf(JvmMethod method, Expr leaf);

        /** The locals that a part needs for this. */
        default List<Local> locals() {
            return List.of();
        }
    }

    ScalarWriter(Form form, JvmMethod method, Context context) {
        this(form, method, context, new Frame(form.type()), List.of());
    }

    private ScalarWriter(Form form, JvmMethod method, Context context, Frame frame, List<Label> exits) {
        this.form = form;
        this.method = method;
        this.kernel = form.kernel().general();
        this.context = context;
        this.frame = frame;
        this.exits = exits;
        this.arrays = new ArrayWriter(form, method, frame);
    }

    void write(List<? extends Stmt> statements) {
        for (Stmt statement : statements) {
            write(statement);
        }
    }

    /** Writes a body's statements in as many methods as the JIT compiler needs. Its results can then be named here. */
    void writeOutlined(Body flat) {
        // The JIT compiler knows a loop's test only where it stands in its `if`, and computes one side of a `?:`.
        Body body = Nesting.nest(flat);
        Outline outline = new Outline(body);
        if (!outline.isCut()) {
            write(body.statements());
            return;
        }
        frame.createIn(method);
        Walk.all(Stmt.Declare.class, body.statements()).forEach(declare -> frame.hold(declare.array()));
        List<Var> operands = new ArrayList<>();
        for (Var variable : outline.shared()) {
            if (outline.declares(variable)) {
                frame.hold(variable);
            } else if (!isArgument(variable)) {
                Value local = place(variable);
                frame.hold(variable);
                declare(variable, local);
                operands.add(variable);
            }
        }
        isPart = outline::isPart;
        write(outline.statements());
        operands.forEach(frame::release);
    }

    void declare(Var variable, Value value) {
        Value place = place(variable);
        if (place instanceof Local local) {
            method.declare(local, value);
        } else {
            method.assign(place, value);
        }
    }

    Value value(Expr expression) {
        Value given = context.leaf(method, expression);
        if (given != null) {
            return given;
        } else if (expression instanceof Const constant) {
            return literal(constant);
        } else if (expression instanceof Var variable) {
            return variable(variable);
        } else if (expression instanceof Expr.Unary unary) {
            return new Value.Unary(unary.op(), value(unary.operand()));
        } else if (expression instanceof Expr.Binary binary) {
            return value(binary.left()).apply(binary.op(), value(binary.right()));
        } else if (expression instanceof Expr.Select select) {
            return new Value.Select(value(select.condition()), value(select.ifTrue()), value(select.ifFalse()));
        } else if (expression instanceof Expr.Cast cast) {
            return value(cast.operand()).as(primitive(cast.type()));
        } else if (expression instanceof Expr.Call call) {
            return call(call).as(primitive(call.type()));
        } else if (expression instanceof Expr.Length length) {
            return arrays.length(length.array(), length.axis());
        }
        throw new IllegalArgumentException("Not an expression of a kernel's body: " + expression);
    }

    private void write(Stmt statement) {
        if (statement instanceof Stmt.Let let) {
            declare(let.target(), value(let.value()));
        } else if (statement instanceof Stmt.Assign assign) {
            method.assign(place(assign.target()), value(assign.value()));
        } else if (statement instanceof Stmt.Read read) {
            declare(read.target(), arrays.cell(read.array(), values(read.subscripts()), site(read.failure())));
        } else if (statement instanceof Stmt.Declare declare) {
            arrays.clear(declare.array());
        } else if (statement instanceof Stmt.Write write) {
            method.assign(
                    arrays.cell(write.array(), values(write.subscripts()), site(write.failure())),
                    value(write.value()));
        } else if (statement instanceof Stmt.Divide divide) {
            Value zero = literal(Const.zero(divide.divisor().type()));
            check(value(divide.divisor()).apply(BinaryOp.NOT_EQUAL, zero), divide.failure());
            declare(divide.target(), value(divide.dividend()).apply(divide.op(), value(divide.divisor())));
        } else if (statement instanceof Stmt.Check check && !check.bound().isEmpty()) {
            checkBound(check);
        } else if (statement instanceof Stmt.Check check) {
            check(value(check.condition()), check.failure());
        } else if (statement instanceof Stmt.CheckTap check) {
            checkTap(check);
        } else {
            writeControl(statement);
        }
    }

    private void writeControl(Stmt statement) {
        if (statement instanceof Stmt.If branch) {
            method.when(value(branch.condition()), () -> write(branch.ifTrue()), () -> write(branch.ifFalse()));
        } else if (statement instanceof Stmt.Block block && isPart.test(block)) {
            writePart(block);
        } else if (statement instanceof Stmt.Block block) {
            method.block(block.label(), () -> write(block.body()));
        } else if (statement instanceof Stmt.Loop loop) {
            method.loop(loop.label(), () -> write(loop.body()));
        } else if (statement instanceof Stmt.Break leave && exits.contains(leave.label())) {
            method.give(number(exits.indexOf(leave.label()) + 1));
        } else if (statement instanceof Stmt.Break leave) {
            method.leave(leave.label());
        } else if (!(statement instanceof Stmt.Line)) {
            throw new IllegalArgumentException("Not a statement of a kernel's body: " + statement);
        }
    }

    private void writePart(Stmt.Block block) {
        String name = form.nameOf(block.label());
        List<Label> leaves = Outline.exits(block);
        List<Local> parameters = new ArrayList<>(context.locals());
        parameters.add(Frame.LOCAL);
        JvmMethod part = JvmMethod.helper(int.class, name, parameters);
        new ScalarWriter(form, part, context, frame, leaves).write(block.body());
        part.give(number(0));
        form.type().add(part);
        if (leaves.isEmpty()) {
            method.run(part.call(parameters));
            return;
        }
        method.block(block.label(), () -> {
            Value taken = method.declare("exit", part.call(parameters));
            for (Label leave : leaves) {
                method.when(taken.isEqual(number(leaves.indexOf(leave) + 1)), () -> method.leave(leave));
            }
        });
    }

    /** The runtime never gives taps an empty array, so only an edge that throws can fail. */
    private void checkTap(Stmt.CheckTap check) {
        Array.Parameter array = check.tap().array();
        if (array.has(Edge.THROW)) {
            List<Value> subscripts = new ArrayList<>();
            for (Tap.Subscript subscript : check.tap().subscripts()) {
                subscripts.add(value(kernel.indices().get(subscript.index())).plus(number(subscript.offset())));
            }
            arrays.check(array, subscripts, form.site(check.failure()));
        }
    }

    private void checkBound(Stmt.Check check) {
        List<Value> bound = values(check.bound());
        Value fault = callStatic(
                KernelFault.class,
                "outOfBounds",
                number(form.site(check.failure())),
                check.bound().get(0) instanceof Const axis
                        ? number(axisCode(NO_PARAMETER, axis.asInt()))
                        : number(axisCode(NO_PARAMETER, 0)).plus(bound.get(0)),
                bound.get(1),
                bound.get(2));
        method.when(value(check.condition()).not(), () -> method.raise(fault));
    }

    private void check(Value condition, Failure failure) {
        method.run(callStatic(KernelFault.class, "unless", condition, number(form.site(failure))));
    }

    private OptionalInt site(@Nullable Failure failure) {
        return failure == null ? OptionalInt.empty() : OptionalInt.of(form.site(failure));
    }

    private List<Value> values(List<Expr> expressions) {
        List<Value> values = new ArrayList<>(expressions.size());
        for (Expr expression : expressions) {
            values.add(value(expression));
        }
        return values;
    }

    private Value variable(Var variable) {
        int index = kernel.indices().indexOf(variable);
        if (index >= 0) {
            return method.fetch(form.nameOf(variable), ROW.field("index").at(number(index)));
        }
        int scalar = kernel.scalars().indexOf(variable);
        if (scalar < 0) {
            return place(variable);
        }
        Value bits = ROW.field("scalars").at(number(scalar));
        return method.fetch(
                form.nameOf(variable),
                switch (variable.type()) {
                    case BOOLEAN -> bits.apply(BinaryOp.NOT_EQUAL, literal(Const.of(0L)));
                    case FLOAT -> callStatic(Float.class, "intBitsToFloat", bits.as(int.class));
                    case DOUBLE -> callStatic(Double.class, "longBitsToDouble", bits);
                    default -> bits.as(primitive(variable.type()));
                });
    }

    /** Any method can fetch these for itself. */
    private boolean isArgument(Var variable) {
        return kernel.indices().contains(variable) || kernel.scalars().contains(variable);
    }

    private Value place(Var variable) {
        String name = form.nameOf(variable);
        Class<?> type = primitive(variable.type());
        return frame.holds(variable) ? frame.field(name, type, null) : new Local(name, type);
    }

    private Value call(Expr.Call call) {
        boolean narrow = call.operands().get(0).type().bytes() == Integer.BYTES;
        String name = call.function().javaName();
        Value[] operands = values(call.operands()).toArray(new Value[0]);
        return switch (call.function()) {
            case BIT_COUNT, LEADING_ZEROS, TRAILING_ZEROS ->
                callStatic(narrow ? Integer.class : Long.class, name, operands);
            case FROM_BITS ->
                narrow
                        ? callStatic(Float.class, "intBitsToFloat", operands)
                        : callStatic(Double.class, "longBitsToDouble", operands);
            case TO_BITS ->
                narrow
                        ? callStatic(Float.class, "floatToRawIntBits", operands)
                        : callStatic(Double.class, "doubleToRawLongBits", operands);
            case ABS, MIN, MAX, FMA -> callStatic(Math.class, name, operands);
            default -> {
                Arrays.setAll(operands, i -> operands[i].as(double.class));
                yield callStatic(Math.class, name, operands);
            }
        };
    }
}
