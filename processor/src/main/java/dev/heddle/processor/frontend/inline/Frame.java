package dev.heddle.processor.frontend.inline;

import dev.heddle.processor.diagnostics.Message;
import dev.heddle.processor.frontend.function.Function;
import dev.heddle.processor.frontend.function.Local;
import dev.heddle.processor.frontend.function.Operators;
import dev.heddle.processor.frontend.function.Refusal;
import dev.heddle.processor.frontend.function.Site;
import dev.heddle.processor.frontend.function.Term;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Failure;
import dev.heddle.processor.ir.Folding;
import dev.heddle.processor.ir.Label;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.Var;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One call of a function. Effects are written as statements at once, in Java's order; the values are pure. */
final class Frame {
    final Lowering lowering;
    final Emitter out;
    private final Map<Local, Value> values = new HashMap<>();
    private final Map<Local, Slot> slots = new HashMap<>();
    private final Map<Label, Label> labels = new HashMap<>();

    private @Nullable ReturnedArray returned;

    Frame(Lowering lowering) {
        this.lowering = lowering;
        out = lowering.out;
    }

    Value run(Function function, List<Value> arguments) {
        // An accessor or a plain constructor leaves no statement, so that a choice around it needs no branch.
        boolean free = function.onlyRearranges();
        for (int i = 0; i < function.parameters().size(); i++) {
            if (free) {
                values.put(function.parameters().get(i), arguments.get(i));
            } else {
                define(function.parameters().get(i), arguments.get(i));
            }
        }
        Value result = lower(function.body());
        return free ? result : result.map(out::share);
    }

    /** The same for a function that returns an array of this length, whose cells it gives. */
    Value runForCells(Function function, List<Value> arguments, int count, Site site) {
        for (int i = 0; i < function.parameters().size(); i++) {
            define(function.parameters().get(i), arguments.get(i));
        }
        returned = new ReturnedArray(this, count);
        return returned.lower(function.body(), site).map(out::share);
    }

    Value lower(Term term) {
        return lowering.attempt(() -> evaluate(term));
    }

    List<Value> lowerAll(List<Term> terms) {
        return terms.stream().map(this::lower).toList();
    }

    /** A primitive of the given type, or a stand-in for one that was refused, so that lowering can go on. */
    Expr scalar(Term term, Type type) {
        if (lower(term) instanceof Value.Scalar scalar) {
            return Operators.cast(type, scalar.value());
        }
        lowering.note(Refusal.silent());
        return Var.value("", type);
    }

    private Value evaluate(Term term) {
        if (term instanceof Term.Literal literal) {
            return new Value.Scalar(literal.value());
        } else if (term instanceof Term.Folded folded) {
            lowering.dependOn(folded.constant());
            return new Value.Scalar(folded.value());
        } else if (term instanceof Term.Get get) {
            Slot slot = slots.get(get.variable());
            return slot == null ? values.getOrDefault(get.variable(), Value.Missing.VALUE) : slot.load();
        } else if (term instanceof Term.Unary unary) {
            return shallow(Operators.unary(unary.op(), lower(unary.operand()).scalar()));
        } else if (term instanceof Term.Binary binary) {
            return binary(binary);
        } else if (term instanceof Term.Cast cast) {
            return shallow(Operators.cast(cast.type(), lower(cast.operand()).scalar()));
        } else if (term instanceof Term.Logical logical) {
            return shallow(new Branches(this).logical(logical));
        } else if (term instanceof Term.Choice choice) {
            return new Branches(this).choice(choice, this::lower);
        } else if (term instanceof Term.Sequence sequence) {
            List<Value> results = lowerAll(sequence.terms());
            return results.isEmpty() ? Value.Missing.VALUE : results.get(results.size() - 1);
        } else if (term instanceof Term.Statement statement) {
            lowering.setLine(statement.site());
            return evaluate(statement.body());
        }
        return data(term);
    }

    private Value data(Term term) {
        if (term instanceof Term.Element element) {
            return new Subscripts(lowering).lower(this, element);
        } else if (term instanceof Term.Length length) {
            return new Value.Scalar(lower(length.array()).view().length());
        } else if (term instanceof Term.NewArray array) {
            return new LocalArrays(this).zeros(array);
        } else if (term instanceof Term.ArrayOf array) {
            return new LocalArrays(this).listed(array);
        } else if (term instanceof Term.Clone clone) {
            return new LocalArrays(this).copy(clone);
        } else if (term instanceof Term.Struct struct) {
            return new Value.Struct(struct.names(), present(lowerAll(struct.parts())));
        } else if (term instanceof Term.Field field) {
            return field(field);
        } else if (term instanceof Term.Call call) {
            return lowering.call(call.callee(), lowerAll(call.arguments()), call.site());
        } else if (term instanceof Term.Constant constant) {
            return lowering.constant(constant.member(), constant.site());
        } else if (term instanceof Term.Closure closure) {
            return new Value.Closure(closure.function(), lowerAll(closure.captured())).map(out::share);
        } else if (term instanceof Term.Apply apply) {
            return lowering.apply(lower(apply.closure()), lowerAll(apply.arguments()), apply.site());
        }
        perform(term);
        return Value.Missing.VALUE;
    }

    private void perform(Term term) {
        if (term instanceof Term.Let let) {
            define(let.variable(), lower(let.value()));
        } else if (term instanceof Term.Assign assign) {
            Value value = returned != null && returned.carries(assign.variable())
                    ? returned.lower(assign.value(), assign.site())
                    : lower(assign.value());
            declared(slots, assign.variable()).store(value, assign.site());
        } else if (term instanceof Term.Store store) {
            new Subscripts(lowering).store(this, store);
        } else if (term instanceof Term.If branch) {
            new Branches(this).branch(branch);
        } else if (term instanceof Term.Block block) {
            out.block(fresh(block.label()), () -> lower(block.body()));
        } else if (term instanceof Term.Loop loop) {
            out.loop(fresh(loop.label()), () -> lower(loop.body()));
        } else if (term instanceof Term.Break leave) {
            out.leave(declared(labels, leave.label()));
        } else if (term instanceof Term.Throw thrown) {
            out.check(Const.FALSE, lowering.failure(thrown.kind(), thrown.message(), thrown.site()));
        } else {
            throw Refusal.silent();
        }
    }

    /** A declaration is missing only where it was part of a refused statement. */
    private static <K, V> V declared(Map<K, V> declarations, K name) {
        return Optional.ofNullable(declarations.get(name)).orElseThrow(Refusal::silent);
    }

    private void define(Local variable, Value value) {
        if (variable.isMutable()) {
            Slot slot = new Slot(out, variable.name());
            slot.initialise(value);
            slots.put(variable, slot);
        } else if (variable.name().isEmpty() || !(value instanceof Value.Scalar || value instanceof Value.Struct)) {
            values.put(variable, value.map(out::share));
        } else {
            values.put(variable, value.map(variable.name(), out::name));
        }
    }

    private Label fresh(Label label) {
        Label twin = new Label(label.name());
        labels.put(label, twin);
        return twin;
    }

    private Value binary(Term.Binary term) {
        List<Value> operands = lowerAll(List.of(term.left(), term.right()));
        Expr.Binary operation = Operators.binary(
                term.op(), operands.get(0).scalar(), operands.get(1).scalar());
        if (!Operators.mayFail(operation)) {
            return shallow(Folding.fold(operation));
        }
        Var result = Var.value("", operation.type());
        Failure failure =
                lowering.failure(Failure.Kind.DIVISION_BY_ZERO, term.op().symbol(), term.site());
        out.add(new Stmt.Divide(result, term.op(), operation.left(), operation.right(), failure));
        return new Value.Scalar(result);
    }

    private Value field(Term.Field field) {
        if (!(lower(field.struct()) instanceof Value.Struct struct)) {
            throw Refusal.silent();
        } else if (!struct.names().contains(field.name())) {
            throw Refusal.at(field.site(), Message.LIBRARY_MISMATCH, "The component " + field.name(), "its record");
        }
        return struct.parts().get(struct.names().indexOf(field.name()));
    }

    private static List<Value> present(List<Value> parts) {
        if (parts.contains(Value.Missing.VALUE)) {
            throw Refusal.silent();
        }
        return parts;
    }

    private Value shallow(Expr value) {
        return new Value.Scalar(out.shallow(value));
    }
}
