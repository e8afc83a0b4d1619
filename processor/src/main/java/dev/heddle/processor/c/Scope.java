package dev.heddle.processor.c;

import dev.heddle.processor.ir.Label;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.loop.Ambient;
import dev.heddle.processor.ir.loop.LoopStmt;
import dev.heddle.processor.ir.loop.Memory;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What all dialects call the things in one function, and how they leave its loops. */
final class Scope {
    private final Names names = Names.ofFunction();
    private final Set<Label> jumpedTo = new HashSet<>();
    private final Map<Memory, String> movable = new LinkedHashMap<>();
    private @Nullable Label innermostLoop;

    Names names() {
        return names;
    }

    /**
     * The memories of a function that pauses, and the names of the places where their addresses are kept. It is passed
     * those, and fetches the addresses after each pause.
     */
    Map<Memory, String> movable() {
        return movable;
    }

    void findMovable(List<Stmt> statements, List<Ambient> ambients) {
        if (LoopStmt.Pause.isReachedBy(statements)) {
            for (Ambient ambient : ambients) {
                if (ambient instanceof Memory memory) {
                    movable.put(memory, names.fresh(memory.name() + " kept at"));
                }
            }
        }
    }

    /** Takes the label of what {@code break} leaves from now on, and gives the one before. */
    @Nullable
    Label enterLoop(@Nullable Label label) {
        Label outer = innermostLoop;
        innermostLoop = label;
        return outer;
    }

    /** The statement that leaves a block or loop. */
    String leave(Label label) {
        if (label.equals(innermostLoop)) {
            return "break;";
        }
        jumpedTo.add(label);
        return "goto " + end(label) + ";";
    }

    boolean isJumpedTo(Label label) {
        return jumpedTo.contains(label);
    }

    String end(Label label) {
        return names.of(label, "after " + label.name());
    }
}
