package dev.heddle.processor.jvm.bytecode;

import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** A method's jumps. It knows whether the next instruction can be reached, so that none is written that cannot. */
final class Flow {
    /** A place that may be jumped to. */
    static final class Target {
        private final Label label = new Label();
        private boolean used;
    }

    private final MethodVisitor out;
    private boolean reached = true;

    Flow(MethodVisitor out) {
        this.out = out;
    }

    boolean isReached() {
        return reached;
    }

    void branch(int opcode, Target target) {
        out.visitJumpInsn(opcode, target.label);
        target.used = true;
    }

    void goTo(Target target) {
        if (reached) {
            branch(Opcodes.GOTO, target);
            reached = false;
        }
    }

    /** Returns or throws. */
    void end(int opcode) {
        out.visitInsn(opcode);
        reached = false;
    }

    void handle(Target from, Target to, Target handler, String exception) {
        out.visitTryCatchBlock(from.label, to.label, handler.label, exception);
        handler.used = true;
    }

    /** Puts here a target of the jumps so far. */
    void place(Target target) {
        if (target.used) {
            mark(target);
            reached = true;
        }
    }

    /** Puts here a target of later jumps, or an end of what a handler covers. */
    void mark(Target target) {
        out.visitLabel(target.label);
    }
}
