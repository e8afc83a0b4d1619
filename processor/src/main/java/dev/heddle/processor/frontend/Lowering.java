package dev.heddle.processor.frontend;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.util.TreePath;
import dev.heddle.processor.diagnostics.Message;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.signature.ValueType;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;

/** The lowering of one kernel body, operator or constant, with every call in it. */
final class Lowering {
    final Sources sources;
    final Constants constants;
    final Emitter out;
    final int maxArrayCells;

    private final Set<Element> calls = new HashSet<>();
    private final Set<CompilationUnitTree> units = new LinkedHashSet<>();
    private final Set<Refusal.Placed> errors = new LinkedHashSet<>();
    private final Map<Element, TreePath> inlined = new LinkedHashMap<>();
    private final TreePath root;
    private boolean failed;

    /** {@code root} is the declaration that exceeded limits are reported on. */
    Lowering(Sources sources, Constants constants, TreePath root, int maxArrayCells) {
        this.sources = sources;
        this.constants = constants;
        this.root = root;
        this.maxArrayCells = maxArrayCells;
        out = new Emitter(sources.line(root));
        units.add(root.getCompilationUnit());
    }

    /** Runs the whole lowering. The value is missing if anything in it was refused. */
    Value run(Supplier<Value> lowering) {
        try {
            Value value = attempt(lowering);
            return failed ? Value.Missing.VALUE : value;
        } catch (Emitter.LimitException e) {
            errors.add(new Refusal.Placed(root, e.problem()));
            return Value.Missing.VALUE;
        }
    }

    /** Lowers one part. If that is refused, the error is kept and the value is missing. */
    Value attempt(Supplier<Value> part) {
        out.spend();
        try {
            return part.get();
        } catch (Refusal refusal) {
            note(refusal);
            return Value.Missing.VALUE;
        }
    }

    void note(Refusal refusal) {
        failed = true;
        refusal.error().ifPresent(errors::add);
    }

    Collection<Refusal.Placed> errors() {
        return errors;
    }

    /** The files that the result depends on. */
    Set<CompilationUnitTree> units() {
        return units;
    }

    /** The declarations of the methods that went into the result. */
    Collection<TreePath> inlined() {
        return inlined.values();
    }

    /** A primitive or record type; any other is refused. */
    ValueType valueType(TypeMirror mirror, TreePath place) {
        ValueType type = ValueType.of(mirror).orElseThrow(() -> Refusal.ofType(place, mirror));
        if (type instanceof ValueType.Composite composite) {
            composite.records().forEach(record -> sources.unit(record.element()).ifPresent(units::add));
        }
        return type;
    }

    /** The type itself, or what its innermost arrays hold. */
    ValueType cellType(TypeMirror mirror, TreePath place) {
        return mirror.getKind() == TypeKind.ARRAY
                ? cellType(((ArrayType) mirror).getComponentType(), place)
                : valueType(mirror, place);
    }

    /** Java's conversion of a value to the type of a variable, parameter or cast. */
    Value convert(Value value, TypeMirror target, TreePath place) {
        if (value == Value.Missing.VALUE) {
            note(Refusal.silent());
            return value;
        }
        ValueType type = cellType(target, place);
        return target.getKind() == TypeKind.ARRAY ? value : Operators.convert(value, type);
    }

    /**
     * Inlines a method or constructor that has source.
     *
     * @param self the record that it is called on, if any
     * @param call gets the caret for a refusal
     */
    Value inline(ExecutableElement method, Value self, List<Value> arguments, TreePath call) {
        TreePath declaration = sources.declaration(method)
                .filter(path -> ((MethodTree) path.getLeaf()).getBody() != null)
                .orElseThrow(() -> Refusal.at(call, Message.NO_SOURCE, Calls.describe(method)));
        if (!calls.add(method)) {
            throw Refusal.at(call, Message.RECURSION, Calls.describe(method));
        }
        units.add(declaration.getCompilationUnit());
        inlined.putIfAbsent(method, declaration);
        Stmt.Line caller = out.line();
        try {
            return new Frame(this, declaration).run(method, self, arguments);
        } finally {
            calls.remove(method);
            out.setLine(caller);
        }
    }
}
