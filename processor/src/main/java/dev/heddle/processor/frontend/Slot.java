package dev.heddle.processor.frontend;

import com.sun.source.util.TreePath;
import dev.heddle.processor.diagnostics.Message;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Var;
import java.util.ArrayList;
import java.util.List;
import javax.lang.model.type.TypeMirror;

/**
 * Storage for a value that is assigned after it is declared: a Java variable, or the result of a call or a branch. The
 * first value stored gives it its shape. A slot for an array only ever holds rows of that one array.
 */
final class Slot {
    private final Emitter out;
    private final String name;
    private final TypeMirror type;
    private final Emitter.Sequence home;
    private final List<Var> variables = new ArrayList<>();
    private Value contents = Value.Missing.VALUE;

    Slot(Emitter out, String name, TypeMirror type) {
        this.type = type;
        this.out = out;
        this.name = name;
        home = out.current();
    }

    /** Made of mutable variables, so it follows later stores. */
    Value load() {
        return contents == Value.Missing.VALUE ? Value.zero(type) : contents;
    }

    TypeMirror type() {
        return type;
    }

    void store(Value value, TreePath place) {
        if (value == Value.Missing.VALUE) {
            return;
        }
        if (value instanceof Value.View view && !admits(view)) {
            throw Refusal.at(place, Message.ARRAY_CHOICE);
        }
        if (contents == Value.Missing.VALUE) {
            boolean atHome = out.current() == home;
            declare(atHome ? value : value.map(part -> Const.zero(part.type())));
            if (atHome) {
                return;
            }
        }
        // The parts of the new value may be made of the old one's.
        List<Expr> parts = parts(variables.size() > 1 ? value.map(out::share) : value);
        for (int i = 0; i < variables.size(); i++) {
            out.assign(variables.get(i), parts.get(i));
        }
    }

    private boolean admits(Value.View view) {
        return contents instanceof Value.View held
                ? held.arrays().equals(view.arrays())
                : out.isInScope(view.first(), home);
    }

    /** The statement that is being written joins its list only once it is whole, so this comes before it. */
    private void declare(Value initial) {
        contents = out.valueIn(
                home,
                () -> initial.map(part -> {
                    String leafName = initial instanceof Value.Plain plain
                            ? plain.type().leaves().get(variables.size()).name(name)
                            : name;
                    variables.add(out.mutable(leafName, part));
                    return variables.get(variables.size() - 1);
                }));
    }

    private static List<Expr> parts(Value value) {
        return value instanceof Value.View view ? view.subscripts() : ((Value.Plain) value).leaves();
    }
}
