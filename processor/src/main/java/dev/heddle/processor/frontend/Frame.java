package dev.heddle.processor.frontend;

import com.sun.source.tree.BlockTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.ReturnTree;
import com.sun.source.tree.StatementTree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.TreePath;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Label;
import dev.heddle.processor.signature.ValueType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;

/** One call of a method, or one initialiser, with its variables and the parts that lower its syntax. */
final class Frame {
    final Lowering lowering;
    final Sources sources;
    final Emitter out;
    final Expressions expressions;
    final Statements statements;
    final Jumps jumps = new Jumps();

    private final TreePath declaration;
    private final Reassignments reassignments;
    private final Map<Element, Value> values = new HashMap<>();
    private final Map<Element, Slot> slots = new HashMap<>();
    private Supplier<Value> self = () -> Value.Missing.VALUE;

    Frame(Lowering lowering, TreePath declaration) {
        this.lowering = lowering;
        this.declaration = declaration;
        sources = lowering.sources;
        out = lowering.out;
        reassignments = sources.reassignments(declaration);
        expressions = new Expressions(this);
        statements = new Statements(this);
    }

    /** Lowers the method's body for these arguments, and gives its result. */
    Value run(ExecutableElement method, Value receiver, List<Value> arguments) {
        MethodTree tree = (MethodTree) declaration.getLeaf();
        setSelf(receiver);
        List<Element> parameters = new ArrayList<>();
        for (VariableTree parameter : tree.getParameters()) {
            TreePath path = Sources.child(declaration, parameter);
            parameters.add(sources.element(path));
            define(sources.element(path), arguments.get(parameters.size() - 1), path);
        }
        TreePath body = Sources.child(declaration, tree.getBody());
        return method.getKind() == ElementKind.CONSTRUCTOR ? construct(method, parameters, body) : call(method, body);
    }

    private Value call(ExecutableElement method, TreePath body) {
        List<? extends StatementTree> all = ((BlockTree) body.getLeaf()).getStatements();
        if (reassignments.returns() == 1
                && all.get(all.size() - 1) instanceof ReturnTree last
                && last.getExpression() != null) {
            // With one exit the result needs no variable, so it stays a constant or a bare index if it is one.
            statements.lowerAll(body, all.subList(0, all.size() - 1));
            TreePath exit = Sources.child(body, last);
            out.setLine(sources.line(exit));
            return expressions
                    .converted(Sources.child(exit, last.getExpression()), method.getReturnType())
                    .map(out::share);
        }
        Jumps.Exit exit =
                new Jumps.Exit(new Label(method.getSimpleName().toString()), new Slot(out, "", method.getReturnType()));
        out.block(exit.label(), () -> jumps.inMethod(exit, () -> statements.lower(body)));
        return exit.result().load();
    }

    /** A constructor hands over to another, or assigns every field, or is compact and leaves them in its parameters. */
    private Value construct(ExecutableElement constructor, List<Element> parameters, TreePath body) {
        Element owner = Objects.requireNonNull(constructor.getEnclosingElement());
        ValueType type = lowering.valueType(owner.asType(), body);
        List<Element> fields = owner.getEnclosedElements().stream()
                .filter(member ->
                        member.getKind().isField() && !member.getModifiers().contains(Modifier.STATIC))
                .map(Element.class::cast)
                .toList();
        fields.forEach(this::reserve);
        Supplier<Value> underConstruction = () -> assemble(type, fields).map(out::share);
        self = underConstruction;
        call(constructor, body);
        boolean compact = self.equals(underConstruction) && fields.stream().noneMatch(this::isAssigned);
        return compact ? assemble(type, parameters) : self();
    }

    private Value assemble(ValueType type, List<Element> variables) {
        return Records.assemble(type, variables.stream().map(this::read).toList());
    }

    Value self() {
        return self.get();
    }

    /** The receiver of a method, or what {@code this(...)} has built. */
    void setSelf(Value value) {
        Value shared = value.map(out::share);
        self = () -> shared;
    }

    boolean isAssigned(Element variable) {
        return reassignments.isAssigned(variable);
    }

    /** Makes room for a variable that is assigned later. */
    void reserve(Element variable) {
        slots.computeIfAbsent(
                variable, unused -> new Slot(out, variable.getSimpleName().toString(), variable.asType()));
    }

    void define(Element variable, Value value, TreePath place) {
        String name = variable.getSimpleName().toString();
        if (isAssigned(variable)) {
            reserve(variable);
            slot(variable).store(value, place);
        } else if (value instanceof Value.Plain plain) {
            List<Expr> leaves = new ArrayList<>();
            for (ValueType.Leaf leaf : plain.type().leaves()) {
                leaves.add(out.name(leaf.name(name), plain.leaves().get(leaves.size())));
            }
            values.put(variable, new Value.Plain(plain.type(), leaves));
        } else {
            values.put(variable, value.map(out::share));
        }
    }

    boolean hasSlot(Element variable) {
        return slots.containsKey(variable);
    }

    Slot slot(Element variable) {
        return Optional.ofNullable(slots.get(variable)).orElseThrow(Refusal::silent);
    }

    Value read(Element variable) {
        if (!hasSlot(variable)) {
            return values.getOrDefault(variable, Value.Missing.VALUE);
        }
        Value value = slot(variable).load();
        return reassignments.isAssignedMidExpression(variable) ? value.map(out::share) : value;
    }
}
