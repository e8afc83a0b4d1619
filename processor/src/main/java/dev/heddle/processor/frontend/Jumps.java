package dev.heddle.processor.frontend;

import com.sun.source.tree.LabeledStatementTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.TreePath;
import dev.heddle.processor.ir.Label;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Where {@code break}, {@code continue}, {@code yield} and {@code return} lead, at one point of a method. */
final class Jumps {
    /** The end of a method or a switch expression, and where its value goes. */
    record Exit(Label label, Slot result) {}

    /** The key of the innermost statement, for a jump that names none. */
    private static final String INNERMOST = "";

    private final Map<String, Label> breaks = new HashMap<>();
    private final Map<String, Label> continues = new HashMap<>();
    private final Map<Tree.Kind, Exit> exits = new HashMap<>();

    void inMethod(Exit exit, Runnable body) {
        with(exits, Tree.Kind.RETURN, exit, body);
    }

    void inSwitchExpression(Exit exit, Runnable body) {
        with(exits, Tree.Kind.YIELD, exit, body);
    }

    void inSwitch(Label end, Runnable body) {
        with(breaks, INNERMOST, end, body);
    }

    void inLabelled(CharSequence name, Label end, Runnable body) {
        with(breaks, name.toString(), end, body);
    }

    void inLoop(TreePath loop, Label end, Label next, Runnable body) {
        // Java's labels cannot be shadowed, so these need no undoing.
        for (TreePath path = loop.getParentPath();
                path.getLeaf() instanceof LabeledStatementTree labelled;
                path = path.getParentPath()) {
            continues.put(labelled.getLabel().toString(), next);
        }
        with(breaks, INNERMOST, end, () -> with(continues, INNERMOST, next, body));
    }

    Label breakTarget(@Nullable CharSequence name) {
        return find(breaks, Objects.toString(name, INNERMOST));
    }

    Label continueTarget(@Nullable CharSequence name) {
        return find(continues, Objects.toString(name, INNERMOST));
    }

    /** For {@code RETURN} or {@code YIELD}. */
    Exit exit(Tree.Kind jump) {
        return find(exits, jump);
    }

    private static <K, V> V find(Map<K, V> targets, K key) {
        return Optional.ofNullable(targets.get(key)).orElseThrow(Refusal::silent);
    }

    private static <K, V> void with(Map<K, V> targets, K key, V target, Runnable body) {
        V outer = targets.put(key, target);
        try {
            body.run();
        } finally {
            targets.compute(key, (unused, inner) -> outer);
        }
    }
}
