package dev.heddle.processor.jvm.bytecode;

import dev.heddle.processor.ir.Label;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Writes a method's steps as the instructions that javac would choose, since those are what the JIT compiler expects. */
final class Assembler {
    static final String OBJECT = "java/lang/Object";
    static final String CONSTRUCTOR = "<init>";
    static final String THIS = "this";

    private final MethodVisitor out;
    private final Descriptors types;
    private final Flow flow;
    private final Map<String, Integer> slots = new HashMap<>();
    private final Map<Label, Flow.Target> ends = new HashMap<>();
    private final ValueAssembler values;
    private int freeSlot;

    private Assembler(MethodVisitor out, Descriptors types) {
        this.out = out;
        this.types = types;
        this.flow = new Flow(out);
        this.values = new ValueAssembler(out, types, flow, slots);
    }

    static void write(JvmMethod method, ClassWriter writer, Descriptors types) {
        MethodVisitor out = writer.visitMethod(
                method.isStatic() ? Opcodes.ACC_PRIVATE | Opcodes.ACC_STATIC : Opcodes.ACC_PUBLIC,
                method.name(),
                types.of(method.parameterTypes(), method.returned()),
                null,
                null);
        out.visitCode();
        new Assembler(out, types).body(method);
        out.visitMaxs(0, 0);
        out.visitEnd();
    }

    private void body(JvmMethod method) {
        if (!method.isStatic()) {
            allocate(new Value.Local(THIS, JvmClass.Self.class));
        }
        for (Value.Local parameter : method.parameters()) {
            allocate(parameter);
        }
        if (method.name().equals(CONSTRUCTOR)) {
            out.visitVarInsn(Opcodes.ALOAD, 0);
            out.visitMethodInsn(Opcodes.INVOKESPECIAL, OBJECT, CONSTRUCTOR, "()V", false);
        }
        steps(method.steps());
        if (flow.isReached()) {
            if (method.returned() != void.class) {
                throw new IllegalStateException(method.name() + " ends without a result");
            }
            flow.end(Opcodes.RETURN);
        }
    }

    private void steps(List<Step> steps) {
        int slotsAround = freeSlot;
        for (int i = 0; i < steps.size() && flow.isReached(); i++) {
            step(steps.get(i));
        }
        freeSlot = slotsAround;
    }

    private void step(Step step) {
        if (step instanceof Step.Declare declare) {
            values.push(declare.value());
            allocate(declare.variable());
            values.store(declare.variable());
        } else if (step instanceof Step.Assign assign) {
            values.assign(assign.place(), assign.value());
        } else if (step instanceof Step.Increment increment) {
            out.visitIincInsn(values.slot(increment.counter()), increment.amount());
        } else if (step instanceof Step.Run run) {
            values.push(run.call());
            int size = ValueAssembler.size(run.call().type());
            if (size > 0) {
                out.visitInsn(size == 1 ? Opcodes.POP : Opcodes.POP2);
            }
        } else if (step instanceof Step.If branch) {
            branch(branch);
        } else if (step instanceof Step.Block block) {
            block(block);
        } else if (step instanceof Step.Break leave) {
            flow.goTo(end(leave));
        } else if (step instanceof Step.Return exit) {
            exit(exit);
        } else if (step instanceof Step.Throw raise) {
            values.push(raise.exception());
            flow.end(Opcodes.ATHROW);
        } else {
            rethrow((Step.Rethrow) step);
        }
    }

    private void branch(Step.If branch) {
        if (branch.ifFalse().isEmpty()
                && branch.ifTrue().size() == 1
                && branch.ifTrue().get(0) instanceof Step.Break leave) {
            values.jump(branch.condition(), true, end(leave));
            return;
        }
        Flow.Target otherwise = new Flow.Target();
        Flow.Target end = new Flow.Target();
        values.jump(branch.condition(), false, otherwise);
        steps(branch.ifTrue());
        if (!branch.ifFalse().isEmpty()) {
            flow.goTo(end);
        }
        flow.place(otherwise);
        steps(branch.ifFalse());
        flow.place(end);
    }

    private void block(Step.Block block) {
        Flow.Target start = new Flow.Target();
        Flow.Target end = new Flow.Target();
        ends.put(block.label(), end);
        if (block.repeats()) {
            flow.mark(start);
        }
        steps(block.body());
        if (block.repeats()) {
            flow.goTo(start);
        }
        flow.place(end);
    }

    private void exit(Step.Return exit) {
        Value result = exit.result();
        if (result == null) {
            flow.end(Opcodes.RETURN);
        } else {
            values.push(result);
            flow.end(ValueAssembler.opcode(result.type(), Opcodes.IRETURN));
        }
    }

    private void rethrow(Step.Rethrow rethrow) {
        Flow.Target from = new Flow.Target();
        Flow.Target to = new Flow.Target();
        Flow.Target handler = new Flow.Target();
        Flow.Target end = new Flow.Target();
        flow.handle(from, to, handler, types.internalName(rethrow.caught().type()));
        flow.mark(from);
        steps(rethrow.body());
        flow.mark(to);
        flow.goTo(end);
        flow.place(handler);
        int slotsAround = freeSlot;
        allocate(rethrow.caught());
        values.store(rethrow.caught());
        step(new Step.Throw(rethrow.replacement()));
        freeSlot = slotsAround;
        flow.place(end);
    }

    private Flow.Target end(Step.Break leave) {
        return Objects.requireNonNull(ends.get(leave.label()));
    }

    private void allocate(Value.Local variable) {
        slots.put(variable.name(), freeSlot);
        freeSlot += ValueAssembler.size(variable.type());
    }
}
