package dev.heddle.processor.jvm.bytecode;

import dev.heddle.processor.ir.BinaryOp;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.UnaryOp;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Writes the instructions that compute values, test them and store them. */
final class ValueAssembler {
    private static final Type REFERENCE = Type.getType(Object.class);

    /** What the operand stack holds, in the order of the opcodes that convert between them. */
    private static final List<Class<?>> WIDE_TYPES = List.of(int.class, long.class, float.class, double.class);

    private final MethodVisitor out;
    private final Descriptors types;
    private final Flow flow;
    private final Map<String, Integer> slots;

    ValueAssembler(MethodVisitor out, Descriptors types, Flow flow, Map<String, Integer> slots) {
        this.out = out;
        this.types = types;
        this.flow = flow;
        this.slots = slots;
    }

    /** In slots. */
    static int size(Class<?> type) {
        return type.isPrimitive() ? Type.getType(type).getSize() : 1;
    }

    /** The instruction that does for this type what the given one does for {@code int}s. */
    static int opcode(Class<?> type, int forInts) {
        return (type.isPrimitive() ? Type.getType(type) : REFERENCE).getOpcode(forInts);
    }

    int slot(Value.Local variable) {
        return Objects.requireNonNull(slots.get(variable.name()), variable.name());
    }

    void store(Value.Local variable) {
        out.visitVarInsn(opcode(variable.type(), Opcodes.ISTORE), slot(variable));
    }

    void assign(Value place, Value value) {
        if (place instanceof Value.Element element) {
            push(element.array());
            push(element.index());
            push(value);
            out.visitInsn(opcode(element.type(), Opcodes.IASTORE));
        } else if (place instanceof Value.Field field) {
            boolean hasTarget = pushTarget(field.target());
            push(value);
            field(hasTarget ? Opcodes.PUTFIELD : Opcodes.PUTSTATIC, field);
        } else {
            push(value);
            store((Value.Local) place);
        }
    }

    void push(Value value) {
        if (value instanceof Value.Local variable) {
            out.visitVarInsn(opcode(variable.type(), Opcodes.ILOAD), slot(variable));
        } else if (value instanceof Value.Literal literal) {
            push(literal.constant());
        } else if (value instanceof Value.Binary binary && !binary.op().isComparison()) {
            push(binary.left());
            push(binary.right());
            out.visitInsn(opcode(binary.type(), arithmetic(binary.op())));
        } else if (value instanceof Value.Unary unary && unary.type() != boolean.class) {
            unary(unary);
        } else if (value instanceof Value.Element element) {
            push(element.array());
            push(element.index());
            out.visitInsn(opcode(element.type(), Opcodes.IALOAD));
        } else if (value instanceof Value.Length length) {
            push(length.array());
            out.visitInsn(Opcodes.ARRAYLENGTH);
        } else if (value instanceof Value.Field field) {
            field(pushTarget(field.target()) ? Opcodes.GETFIELD : Opcodes.GETSTATIC, field);
        } else if (value instanceof Value.Call call) {
            call(call);
        } else if (value instanceof Value.Cast cast) {
            cast(cast);
        } else if (value instanceof Value.Select select) {
            choose(select.condition(), () -> push(select.ifTrue()), () -> push(select.ifFalse()));
        } else if (value instanceof Value.New object) {
            create(object);
        } else if (value instanceof Value.NewArray array) {
            push(array.length());
            out.visitIntInsn(Opcodes.NEWARRAY, arrayCode(array.type().getComponentType()));
        } else if (value instanceof Value.Strings strings) {
            strings(strings);
        } else {
            choose(value, () -> push(1), () -> push(0));
        }
    }

    /** Goes to the target if the condition is as given, and else on. */
    void jump(Value condition, boolean when, Flow.Target target) {
        if (!flow.isReached()) {
            return;
        }
        if (condition instanceof Value.Literal literal) {
            if (literal.constant().asBoolean() == when) {
                flow.goTo(target);
            }
        } else if (condition instanceof Value.Unary not) {
            jump(not.operand(), !when, target);
        } else if (condition instanceof Value.Binary binary && binary.op().isComparison()) {
            compare(binary, when, target);
        } else if (condition instanceof Value.ShortCircuit chain) {
            Flow.Target decided = chain.decisive() == when ? target : new Flow.Target();
            jump(chain.left(), chain.decisive(), decided);
            jump(chain.right(), when, target);
            if (chain.decisive() != when) {
                flow.place(decided);
            }
        } else if (condition instanceof Value.Select select) {
            choose(
                    select.condition(),
                    () -> jump(select.ifTrue(), when, target),
                    () -> jump(select.ifFalse(), when, target));
        } else if (condition instanceof Value.IsPresent test) {
            push(test.reference());
            flow.branch(when ? Opcodes.IFNONNULL : Opcodes.IFNULL, target);
        } else {
            push(condition);
            flow.branch(when ? Opcodes.IFNE : Opcodes.IFEQ, target);
        }
    }

    private void choose(Value condition, Runnable ifTrue, Runnable ifFalse) {
        Flow.Target otherwise = new Flow.Target();
        Flow.Target end = new Flow.Target();
        jump(condition, false, otherwise);
        if (flow.isReached()) {
            ifTrue.run();
            flow.goTo(end);
        }
        flow.place(otherwise);
        if (flow.isReached()) {
            ifFalse.run();
        }
        flow.place(end);
    }

    private void compare(Value.Binary comparison, boolean when, Flow.Target target) {
        BinaryOp op = comparison.op();
        Class<?> type = comparison.left().type();
        int test = test(when ? op : op.opposite());
        push(comparison.left());
        if (onStack(type) != int.class) {
            push(comparison.right());
            // A NaN gives the outcome under which the comparison fails.
            int nanIsGreater = op == BinaryOp.LESS || op == BinaryOp.LESS_OR_EQUAL ? 1 : 0;
            out.visitInsn(
                    type == long.class
                            ? Opcodes.LCMP
                            : (type == float.class ? Opcodes.FCMPL : Opcodes.DCMPL) + nanIsGreater);
        } else if (!(comparison.right() instanceof Value.Literal literal
                && literal.constant().bits() == 0)) {
            push(comparison.right());
            test += Opcodes.IF_ICMPEQ - Opcodes.IFEQ;
        }
        flow.branch(test, target);
    }

    private void unary(Value.Unary unary) {
        push(unary.operand());
        if (unary.op() == UnaryOp.NEGATE) {
            out.visitInsn(opcode(unary.type(), Opcodes.INEG));
        } else {
            push(unary.type() == long.class ? Const.of(-1L) : Const.of(-1));
            out.visitInsn(opcode(unary.type(), Opcodes.IXOR));
        }
    }

    private void cast(Value.Cast cast) {
        push(cast.operand());
        Class<?> type = cast.type();
        if (!type.isPrimitive()) {
            out.visitTypeInsn(Opcodes.CHECKCAST, types.internalName(type));
            return;
        }
        int from = WIDE_TYPES.indexOf(onStack(cast.operand().type()));
        int to = WIDE_TYPES.indexOf(onStack(type));
        if (from != to) {
            out.visitInsn(Opcodes.I2L + from * (WIDE_TYPES.size() - 1) + (to > from ? to - 1 : to));
        }
        if (type != onStack(type)) {
            out.visitInsn(type == byte.class ? Opcodes.I2B : type == char.class ? Opcodes.I2C : Opcodes.I2S);
        }
    }

    private void call(Value.Call call) {
        boolean hasTarget = pushTarget(call.target());
        for (Value argument : call.arguments()) {
            push(argument);
        }
        out.visitMethodInsn(
                hasTarget ? Opcodes.INVOKEVIRTUAL : Opcodes.INVOKESTATIC,
                types.internalName(call.owner()),
                call.name(),
                types.of(call.parameters(), call.type()),
                false);
    }

    private void create(Value.New object) {
        String owner = types.internalName(object.type());
        out.visitTypeInsn(Opcodes.NEW, owner);
        out.visitInsn(Opcodes.DUP);
        List<Class<?>> parameters = new ArrayList<>();
        for (Value argument : object.arguments()) {
            push(argument);
            parameters.add(argument.type());
        }
        out.visitMethodInsn(
                Opcodes.INVOKESPECIAL, owner, Assembler.CONSTRUCTOR, types.of(parameters, void.class), false);
    }

    private void strings(Value.Strings strings) {
        if (!strings.array()) {
            out.visitLdcInsn(strings.texts().get(0));
            return;
        }
        push(strings.texts().size());
        out.visitTypeInsn(Opcodes.ANEWARRAY, types.internalName(String.class));
        for (int i = 0; i < strings.texts().size(); i++) {
            out.visitInsn(Opcodes.DUP);
            push(i);
            out.visitLdcInsn(strings.texts().get(i));
            out.visitInsn(Opcodes.AASTORE);
        }
    }

    private boolean pushTarget(@Nullable Value target) {
        if (target != null) {
            push(target);
        }
        return target != null;
    }

    private void field(int opcode, Value.Field field) {
        out.visitFieldInsn(opcode, types.internalName(field.owner()), field.name(), types.of(field.type()));
    }

    private void push(Const constant) {
        switch (constant.type()) {
            case LONG -> push(constant.bits(), Opcodes.LCONST_0, List.of(0L, 1L));
            case FLOAT -> push(constant.asFloat(), Opcodes.FCONST_0, List.of(0f, 1f, 2f));
            case DOUBLE -> push(constant.asDouble(), Opcodes.DCONST_0, List.of(0d, 1d));
            default -> push(constant.asInt());
        }
    }

    /** The {@code common} constants have instructions of their own, from {@code first} on. */
    private <T extends Number> void push(T constant, int first, List<T> common) {
        if (common.contains(constant)) {
            out.visitInsn(first + common.indexOf(constant));
        } else {
            out.visitLdcInsn(constant);
        }
    }

    private void push(int constant) {
        if (constant >= -1 && constant <= 5) {
            out.visitInsn(Opcodes.ICONST_0 + constant);
        } else if (constant == (short) constant) {
            out.visitIntInsn(constant == (byte) constant ? Opcodes.BIPUSH : Opcodes.SIPUSH, constant);
        } else {
            out.visitLdcInsn(constant);
        }
    }

    private static Class<?> onStack(Class<?> primitive) {
        return WIDE_TYPES.contains(primitive) ? primitive : int.class;
    }

    private static int arithmetic(BinaryOp op) {
        return switch (op) {
            case ADD -> Opcodes.IADD;
            case SUBTRACT -> Opcodes.ISUB;
            case MULTIPLY -> Opcodes.IMUL;
            case DIVIDE -> Opcodes.IDIV;
            case REMAINDER -> Opcodes.IREM;
            case AND -> Opcodes.IAND;
            case OR -> Opcodes.IOR;
            case XOR -> Opcodes.IXOR;
            case SHIFT_LEFT -> Opcodes.ISHL;
            case SHIFT_RIGHT -> Opcodes.ISHR;
            case SHIFT_RIGHT_UNSIGNED -> Opcodes.IUSHR;
            default -> throw new IllegalArgumentException(op + " is a comparison");
        };
    }

    /** Of an {@code int} against zero. */
    private static int test(BinaryOp op) {
        return switch (op) {
            case EQUAL -> Opcodes.IFEQ;
            case NOT_EQUAL -> Opcodes.IFNE;
            case LESS -> Opcodes.IFLT;
            case LESS_OR_EQUAL -> Opcodes.IFLE;
            case GREATER -> Opcodes.IFGT;
            case GREATER_OR_EQUAL -> Opcodes.IFGE;
            default -> throw new IllegalArgumentException(op + " is no comparison");
        };
    }

    private static int arrayCode(Class<?> element) {
        return switch (Type.getType(element).getSort()) {
            case Type.BOOLEAN -> Opcodes.T_BOOLEAN;
            case Type.BYTE -> Opcodes.T_BYTE;
            case Type.SHORT -> Opcodes.T_SHORT;
            case Type.CHAR -> Opcodes.T_CHAR;
            case Type.INT -> Opcodes.T_INT;
            case Type.LONG -> Opcodes.T_LONG;
            case Type.FLOAT -> Opcodes.T_FLOAT;
            default -> Opcodes.T_DOUBLE;
        };
    }
}
