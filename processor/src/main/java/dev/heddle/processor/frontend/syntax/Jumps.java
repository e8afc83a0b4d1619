package dev.heddle.processor.frontend.syntax;

import com.sun.source.tree.LabeledStatementTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.TreePath;
import dev.heddle.processor.frontend.function.Local;
import dev.heddle.processor.frontend.function.Refusal;
import dev.heddle.processor.frontend.function.Site;
import dev.heddle.processor.frontend.function.Term;
import dev.heddle.processor.ir.Label;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import javax.lang.model.type.TypeMirror;
import org.jspecify.annotations.Nullable;

/** Where {@code break}, {@code continue}, {@code yield} and {@code return} lead, at one point of a function. */
final class Jumps {
    /** The end of a function or a switch expression, and the variable that its value goes to. */
    static final class Exit {
        final TypeMirror type;
        private final Label label;
        private final Local result = new Local("", true);
        private final Term implicit;
        private boolean taken;

        /** {@code implicit} is the value of a bare {@code return}, as a constructor has one. */
        Exit(String name, TypeMirror type, Term implicit) {
            this.type = type;
            this.implicit = implicit;
            label = new Label(name);
        }

        Term implicit() {
            return implicit;
        }

        boolean isTaken() {
            return taken;
        }

        Term store(Term value, Site site) {
            return value.equals(Term.nothing()) ? value : new Term.Assign(result, value, site);
        }

        Term leave(Term value, Site site) {
            taken = true;
            return Term.sequence(store(value, site), new Term.Break(label));
        }

        /** Runs a body that stores the value, and gives that. */
        Term around(Term body) {
            return Term.sequence(
                    new Term.Let(result, JavaTypes.zero(type)), new Term.Block(label, body), new Term.Get(result));
        }
    }

    /** The key of the innermost statement, for a jump that names none. */
    private static final String INNERMOST = "";

    private final Map<String, Label> breaks = new HashMap<>();
    private final Map<String, Label> continues = new HashMap<>();
    private final Map<Tree.Kind, Exit> exits = new HashMap<>();

    /** For {@code RETURN} or {@code YIELD}. */
    Term withExit(Tree.Kind jump, Exit exit, Supplier<Term> body) {
        return with(exits, jump, exit, body);
    }

    Term inSwitch(Label end, Supplier<Term> body) {
        return with(breaks, INNERMOST, end, body);
    }

    Term inLabelled(CharSequence name, Label end, Supplier<Term> body) {
        return with(breaks, name.toString(), end, body);
    }

    Term inLoop(TreePath loop, Label end, Label next, Supplier<Term> body) {
        // Java's labels cannot be shadowed, so these need no undoing.
        for (TreePath path = loop.getParentPath();
                path.getLeaf() instanceof LabeledStatementTree labelled;
                path = path.getParentPath()) {
            continues.put(labelled.getLabel().toString(), next);
        }
        return with(breaks, INNERMOST, end, () -> with(continues, INNERMOST, next, body));
    }

    Label breakTarget(@Nullable CharSequence name) {
        return find(breaks, Objects.toString(name, INNERMOST));
    }

    Label continueTarget(@Nullable CharSequence name) {
        return find(continues, Objects.toString(name, INNERMOST));
    }

    Exit exit(Tree.Kind jump) {
        return find(exits, jump);
    }

    private static <K, V> V find(Map<K, V> targets, K key) {
        return Optional.ofNullable(targets.get(key)).orElseThrow(Refusal::silent);
    }

    private static <K, V> Term with(Map<K, V> targets, K key, V target, Supplier<Term> body) {
        V outer = targets.put(key, target);
        try {
            return body.get();
        } finally {
            targets.compute(key, (unused, inner) -> outer);
        }
    }
}
