package dev.heddle.processor.launcher;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.NameAllocator;
import com.palantir.javapoet.TypeSpec;
import dev.heddle.processor.signature.ValueType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.lang.model.element.Modifier;

/** The record of grids that a kernel with a record result gives. A nested record becomes a nested record of grids. */
final class ResultRecord {
    private final ClassName name;
    private final ValueType.Composite type;
    private final int rank;
    private final Map<String, ResultRecord> nested = new HashMap<>();

    ResultRecord(ClassName name, ValueType.Composite type, int rank) {
        this.name = name;
        this.type = type;
        this.rank = rank;
        NameAllocator names = new NameAllocator();
        name.simpleNames().forEach(names::newName);
        for (ValueType.Component component : type.components()) {
            if (component.type() instanceof ValueType.Composite inner) {
                String simpleName = names.newName(RuntimeTypes.capitalised(component.name()) + "Result");
                nested.put(component.name(), new ResultRecord(name.nestedClass(simpleName), inner, rank));
            }
        }
    }

    ClassName name() {
        return name;
    }

    /** Whether an accessor would take the place of {@code close()}. */
    boolean hidesClose() {
        return type.records().anyMatch(record -> record.component("close").isPresent());
    }

    TypeSpec declaration() {
        TypeSpec.Builder record = TypeSpec.recordBuilder(name)
                .addJavadoc("One grid for each component of {@code $L}.\n", type.displayName())
                .addModifiers(Modifier.PUBLIC)
                .addSuperinterface(AutoCloseable.class);
        MethodSpec.Builder components = MethodSpec.constructorBuilder();
        MethodSpec.Builder close = MethodSpec.methodBuilder("close")
                .addJavadoc("Frees all of the grids.\n")
                .addAnnotation(Override.class)
                .addModifiers(Modifier.PUBLIC);
        for (ValueType.Component component : type.components()) {
            ResultRecord inner = nested.get(component.name());
            if (inner == null) {
                components.addParameter(
                        RuntimeTypes.grid(component.type().leaves().get(0).type(), rank), component.name());
            } else {
                components.addParameter(inner.name, component.name());
                record.addType(inner.declaration());
            }
            close.addStatement("this.$N.close()", component.name());
        }
        return record.recordConstructor(components.build())
                .addMethod(close.build())
                .build();
    }

    /** Builds the record from one grid per leaf. */
    CodeBlock construct(List<CodeBlock> grids) {
        CodeBlock arguments = type.components().stream()
                .map(component -> {
                    ResultRecord inner = nested.get(component.name());
                    return inner == null ? grids.get(component.offset()) : inner.construct(component.slice(grids));
                })
                .collect(CodeBlock.joining(",$W"));
        return CodeBlock.of("new $T($L)", name, arguments);
    }
}
