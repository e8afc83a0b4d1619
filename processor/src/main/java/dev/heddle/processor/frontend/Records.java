package dev.heddle.processor.frontend;

import com.sun.source.tree.BlockTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.ReturnTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.TreePath;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.signature.ValueType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.util.ElementFilter;
import org.jspecify.annotations.Nullable;

/** Takes record values apart and puts them together. */
final class Records {
    private Records() {}

    static Value.Plain field(Value record, CharSequence name) {
        if (record instanceof Value.Plain plain && plain.type() instanceof ValueType.Composite type) {
            return plain.part(type.component(name).orElseThrow(Refusal::silent));
        }
        throw Refusal.silent();
    }

    static Value.Plain assemble(ValueType type, List<Value> components) {
        List<ValueType.Component> declared = ((ValueType.Composite) type).components();
        if (declared.size() != components.size()) {
            throw Refusal.silent();
        }
        List<Expr> leaves = new ArrayList<>();
        for (int i = 0; i < declared.size(); i++) {
            leaves.addAll(
                    Operators.convert(components.get(i), declared.get(i).type()).leaves());
        }
        return new Value.Plain(type, leaves);
    }

    /** The accessors that a record declares and that do more than return their field. */
    static Map<String, ExecutableElement> computedAccessors(Sources sources, ValueType.Composite record) {
        Map<String, ExecutableElement> accessors = new LinkedHashMap<>();
        for (ExecutableElement method : ElementFilter.methodsIn(record.element().getEnclosedElements())) {
            String name = method.getSimpleName().toString();
            if (method.getParameters().isEmpty()
                    && record.component(name).isPresent()
                    && sources.declaration(method)
                            .filter(path -> !returnsField(path, name))
                            .isPresent()) {
                accessors.put(name, method);
            }
        }
        return accessors;
    }

    private static boolean returnsField(TreePath accessor, String name) {
        BlockTree body = ((MethodTree) accessor.getLeaf()).getBody();
        return body != null
                && body.getStatements().size() == 1
                && body.getStatements().get(0) instanceof ReturnTree exit
                && Set.of(name, "this." + name).contains(plainName(exit.getExpression()));
    }

    private static String plainName(@Nullable Tree tree) {
        return tree instanceof MemberSelectTree select
                ? plainName(select.getExpression()) + "." + select.getIdentifier()
                : tree instanceof IdentifierTree name ? name.getName().toString() : "";
    }

    /** The value as a caller sees it, through its accessors. */
    static Value observed(Lowering lowering, Value value, TreePath place) {
        if (!(value instanceof Value.Plain plain && plain.type() instanceof ValueType.Composite type)) {
            return value;
        }
        Map<String, ExecutableElement> accessors = computedAccessors(lowering.sources, type);
        List<Value> components = new ArrayList<>();
        for (ValueType.Component component : type.components()) {
            ExecutableElement accessor = accessors.get(component.name());
            Value part = accessor == null ? plain.part(component) : lowering.inline(accessor, plain, List.of(), place);
            components.add(observed(lowering, part, place));
        }
        return assemble(type, components);
    }
}
