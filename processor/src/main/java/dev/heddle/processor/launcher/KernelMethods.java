package dev.heddle.processor.launcher;

import com.palantir.javapoet.AnnotationSpec;
import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.NameAllocator;
import com.palantir.javapoet.ParameterSpec;
import com.palantir.javapoet.TypeName;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.signature.Combiner;
import dev.heddle.processor.signature.Parameter;
import dev.heddle.processor.signature.Signature;
import dev.heddle.processor.signature.ValueType;
import dev.heddle.runtime.format.KernelDescriptor.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.lang.model.element.Modifier;
import org.jspecify.annotations.Nullable;

/** What one kernel adds to its launcher. */
final class KernelMethods {
    private final Signature signature;
    private final String name;
    private final KernelDoc doc;
    private final @Nullable ResultRecord resultRecord;
    private final List<ParameterSpec> arguments = new ArrayList<>();
    private final List<AnnotationSpec> discardable;
    private final CodeBlock call;
    /** Holds the user's parameter names, which the generated ones give way to. */
    private final NameAllocator names = new NameAllocator();

    /** {@code field} is the launcher's constant for this kernel, and {@code discardable} marks a grid that may be null. */
    KernelMethods(
            ClassName launcher, Signature signature, String field, KernelDoc doc, List<AnnotationSpec> discardable) {
        this.signature = signature;
        this.doc = doc;
        this.discardable = discardable;
        name = signature.method().getSimpleName().toString();
        resultRecord = signature.output() instanceof ValueType.Composite record
                        && signature.outputRank() > 0
                        && !signature.givesRecords()
                ? new ResultRecord(resultName(launcher), record, signature.outputRank())
                : null;
        CodeBlock.Builder chain = CodeBlock.builder().add("this.target.call($N)", field);
        for (Parameter parameter : signature.parameters()) {
            names.newName(parameter.name());
            if (parameter instanceof Parameter.Cells cells) {
                arguments.add(ParameterSpec.builder(RuntimeTypes.grid(cells.type(), cells.rank()), cells.name())
                        .build());
                if (cells.type() instanceof ValueType.Composite) {
                    chain.add("$Z.array($N, $T.class)", cells.name(), RuntimeTypes.of(cells.type()));
                } else {
                    chain.add("$Z.array($N)", cells.name());
                }
            } else if (parameter instanceof Parameter.Uniform uniform) {
                arguments.add(ParameterSpec.builder(RuntimeTypes.of(uniform.type()), uniform.name())
                        .build());
                for (ValueType.Leaf leaf : uniform.type().leaves()) {
                    chain.add("$Z.scalar($N", uniform.name());
                    leaf.path().forEach(component -> chain.add(".$N()", component));
                    chain.add(leaf.enumeration().isPresent() ? ".ordinal())" : ")");
                }
            }
        }
        call = chain.build();
    }

    private ClassName resultName(ClassName launcher) {
        return launcher.nestedClass(RuntimeTypes.capitalised(name) + "Result");
    }

    Optional<ResultRecord> resultRecord() {
        return Optional.ofNullable(resultRecord);
    }

    List<MethodSpec> methods() {
        if (signature.kind() == Kind.FILTER) {
            return List.of(filter());
        }
        MethodSpec direct = signature.outputRank() == 0 ? reduce() : create();
        MethodSpec into = signature.givesRecords() ? intoRecords() : into();
        return signature.hasState() ? List.of(direct, into, steps()) : List.of(direct, into);
    }

    /** The {@code Into} for one grid of records, which stands beside the one for their components if there is room. */
    Optional<MethodSpec> optionalMethod() {
        boolean possible = signature.output() instanceof ValueType.Composite
                && !signature.givesRecords()
                && signature.canName(signature.output());
        return possible ? Optional.of(intoRecords()) : Optional.empty();
    }

    private MethodSpec filter() {
        String results = names.clone().newName("results");
        return finish(
                MethodSpec.methodBuilder(name)
                        .returns(RuntimeTypes.grid(Type.INT, 1))
                        .addStatement("$T $N = $L$Z.filter()", RuntimeTypes.RESULTS, results, call)
                        .addStatement("return $N.grid(0)", results),
                "Runs {@code %s} and waits. Gives the indices that passed, ascending, in new storage, which the caller may close.");
    }

    private MethodSpec reduce() {
        String results = names.clone().newName("results");
        List<ValueType.Leaf> leaves = signature.output().leaves();
        List<CodeBlock> values = IntStream.range(0, leaves.size())
                .mapToObj(i -> CodeBlock.of(
                        "$N.as$L($L)",
                        results,
                        RuntimeTypes.capitalised(leaves.get(i).type().javaName()),
                        i))
                .toList();
        return finish(
                MethodSpec.methodBuilder(name)
                        .returns(RuntimeTypes.of(signature.output()))
                        .addStatement("$T $N = $L$Z.reduce()", RuntimeTypes.RESULTS, results, call)
                        .addStatement("return $L", construct(signature.output(), values)),
                "Runs {@code %s} and waits for the result.");
    }

    private static CodeBlock construct(ValueType type, List<CodeBlock> leaves) {
        if (type instanceof ValueType.Enumeration) {
            return CodeBlock.of("$T.values()[$L]", RuntimeTypes.of(type), leaves.get(0));
        }
        if (!(type instanceof ValueType.Composite record)) {
            return leaves.get(0);
        }
        CodeBlock components = record.components().stream()
                .map(component -> construct(component.type(), component.slice(leaves)))
                .collect(CodeBlock.joining(",$W"));
        return CodeBlock.of("new $T($L)", RuntimeTypes.of(record), components);
    }

    private MethodSpec create() {
        NameAllocator locals = names.clone();
        MethodSpec.Builder method = MethodSpec.methodBuilder(name);
        List<String> coordinates = signature.coordinates();
        List<String> extents = coordinates.stream()
                .map(coordinate -> locals.newName(coordinates.size() == 1 ? "length" : coordinate + "Length"))
                .toList();
        extents.forEach(extent -> method.addParameter(int.class, extent));
        String results = locals.newName("results");
        List<ValueType.Leaf> leaves = signature.output().leaves();
        List<CodeBlock> grids = IntStream.range(0, leaves.size())
                .mapToObj(i -> CodeBlock.of("$N.grid($L)", results, i))
                .toList();
        method.addStatement("$T $N = $L$Z.create($L)", RuntimeTypes.RESULTS, results, call, String.join(", ", extents));
        if (signature.givesRecords()) {
            method.returns(RuntimeTypes.grid(signature.output(), signature.outputRank()))
                    .addStatement("return $N.grid($T.class)", results, RuntimeTypes.of(signature.output()));
        } else if (resultRecord == null) {
            method.returns(RuntimeTypes.grid(leaves.get(0).type(), signature.outputRank()))
                    .addStatement("return $L", grids.get(0));
        } else {
            method.returns(resultRecord.name()).addStatement("return $L", resultRecord.construct(grids));
        }
        return finish(method, "Runs {@code %s} into new storage, which the caller may close." + start());
    }

    private boolean merges() {
        return signature.kind() == Kind.SCATTER && signature.combiner().isPresent();
    }

    private String start() {
        if (!merges()) {
            return "";
        }
        return signature.combiner().orElseThrow() instanceof Combiner.BuiltIn
                ? " Its cells start from the operator's identity."
                : " Its cells start from zero.";
    }

    private MethodSpec into() {
        NameAllocator locals = names.clone();
        MethodSpec.Builder method = MethodSpec.methodBuilder(name + "Into");
        CodeBlock.Builder chain = call.toBuilder();
        for (ValueType.Leaf leaf : signature.output().leaves()) {
            String output = locals.newName(
                    "out" + leaf.path().stream().map(RuntimeTypes::capitalised).collect(Collectors.joining()));
            TypeName grid = RuntimeTypes.grid(leaf.type(), Math.max(1, signature.outputRank()));
            method.addParameter(leaf.path().isEmpty() ? grid : grid.annotated(discardable), output);
            chain.add("$Z.output($N)", output);
        }
        return finish(
                method.addStatement("$L$Z.into()", chain.build()),
                "Runs {@code %s} into existing grids, one for each component; null discards a component." + merging());
    }

    private MethodSpec intoRecords() {
        String output = names.clone().newName("out");
        return finish(
                MethodSpec.methodBuilder(name + "Into")
                        .addParameter(
                                RuntimeTypes.grid(signature.output(), Math.max(1, signature.outputRank())), output)
                        .addStatement(
                                "$L$Z.output($N, $T.class)$Z.into()",
                                call,
                                output,
                                RuntimeTypes.of(signature.output())),
                "Runs {@code %s} into an existing grid of records." + merging());
    }

    private String merging() {
        return merges() ? " The elements are merged into what the cells hold." : "";
    }

    private MethodSpec steps() {
        String steps = names.clone().newName("steps");
        return finish(
                MethodSpec.methodBuilder(name + "Steps")
                        .addParameter(int.class, steps)
                        .addStatement("$L$Z.steps($N)", call, steps),
                "Advances the state of {@code %s} in place by the given number of steps.");
    }

    private MethodSpec finish(MethodSpec.Builder method, String role) {
        return doc.document(
                method.addModifiers(Modifier.PUBLIC).addParameters(arguments).build(),
                role.replace("%s", signature.name()));
    }
}
