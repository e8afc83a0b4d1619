package dev.heddle.processor;

import dev.heddle.processor.frontend.function.Reference;
import dev.heddle.processor.frontend.inline.Inliner;
import dev.heddle.processor.frontend.library.BuiltIns;
import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Exprs;
import dev.heddle.processor.ir.Gathering;
import dev.heddle.processor.ir.Intrinsic;
import dev.heddle.processor.ir.Kernel;
import dev.heddle.processor.ir.KernelForms;
import dev.heddle.processor.ir.Rewriter;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.ir.Walk;
import dev.heddle.processor.passes.Passes;
import dev.heddle.processor.passes.transform.ExpandCalls;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * Gives a {@code @FastMath} kernel's native CPU code its own transcendental functions, those of {@code PortableMath}.
 * They are plain arithmetic, so they need no JVM and run in vectors.
 */
final class PortableFunctions {
    private static final List<String> OWNERS = List.of("dev.heddle.library.PortableMath", "jdk.DerivedFunctions");

    private record Overload(Intrinsic function, Type type) {}

    private static final Map<Overload, ExpandCalls.Definition> DEFINITIONS = new ConcurrentHashMap<>();

    private PortableFunctions() {}

    static KernelForms substitute(KernelForms forms) {
        return forms.general().fastMath()
                ? Passes.expand(
                        forms,
                        call -> DEFINITIONS.computeIfAbsent(
                                new Overload(call.function(), call.type()), PortableFunctions::define))
                : forms;
    }

    /** A function that has no overload for floats is computed in doubles. */
    private static ExpandCalls.Definition define(Overload overload) {
        Intrinsic function = overload.function();
        Type working = find(function, overload.type()).isPresent() ? overload.type() : Type.DOUBLE;
        List<Var> parameters = Stream.generate(() -> Var.value("", overload.type()))
                .limit(function.arity())
                .toList();
        Builder code = new Builder();
        List<Var> arguments = parameters.stream()
                .map(parameter -> code.let("", Exprs.cast(working, parameter)))
                .toList();
        Body body = new Inliner(BuiltIns.PROGRAM)
                .body(find(function, working).orElseThrow(), arguments)
                .orElseThrow();
        code.addAll(new WithoutLines().rewrite(body.statements()));
        Body written = new Body(
                code.statements(),
                List.of(Exprs.cast(overload.type(), body.results().get(0))));
        Body optimised = Passes.run(new Kernel(
                        function.javaName(), List.of(), parameters, List.of(), written, new Gathering.Stencil(), true))
                .interior();
        if (Walk.any(optimised.statements(), statement -> statement.failure() != null)) {
            throw new IllegalStateException("the built-in " + function.javaName() + " has a check that is not proven");
        }
        return new ExpandCalls.Definition(parameters, optimised);
    }

    private static Optional<Reference> find(Intrinsic function, Type type) {
        String letter = type == Type.FLOAT ? "F" : "D";
        String key = function.javaName() + "(" + letter.repeat(function.arity()) + ")" + letter;
        return OWNERS.stream()
                .map(owner -> new Reference(owner, key))
                .filter(method -> BuiltIns.PROGRAM.find(method).isPresent())
                .findFirst();
    }

    /** The code counts as part of the line that calls it. */
    private static final class WithoutLines extends Rewriter {
        @Override
        protected void statement(Stmt statement, List<Stmt> out) {
            if (!(statement instanceof Stmt.Line)) {
                super.statement(statement, out);
            }
        }
    }
}
