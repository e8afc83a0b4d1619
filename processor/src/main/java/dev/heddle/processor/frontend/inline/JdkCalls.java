package dev.heddle.processor.frontend.inline;

import dev.heddle.processor.diagnostics.Message;
import dev.heddle.processor.frontend.function.Operators;
import dev.heddle.processor.frontend.function.Reference;
import dev.heddle.processor.frontend.function.Refusal;
import dev.heddle.processor.frontend.function.Site;
import dev.heddle.processor.frontend.library.BuiltIns;
import dev.heddle.processor.frontend.library.JdkMethods;
import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Expr;
import java.util.List;

/** Lowers a call of a JDK method: one on arrays, one that is written in Java, or one that is built from IR. */
final class JdkCalls {
    private final Lowering lowering;
    private final Reference method;
    private final Site site;

    JdkCalls(Lowering lowering, Reference method, Site site) {
        this.lowering = lowering;
        this.method = method;
        this.site = site;
    }

    Value lower(List<Value> arguments) {
        if (method.key().endsWith("V")) {
            new ArrayMethods(lowering, method, site).lower(arguments);
            return Value.Missing.VALUE;
        }
        return BuiltIns.jdkMethod(method.key())
                .map(member -> lowering.callBuiltIn(member, method, arguments, site))
                .orElseGet(() -> build(arguments));
    }

    private Value build(List<Value> arguments) {
        JdkMethods.Definition definition =
                JdkMethods.find(method.owner(), method.name()).orElseThrow(this::refuse);
        Builder code = new Builder();
        Expr result = definition.build(
                code,
                arguments.stream().map(Value::scalar).toList(),
                kind -> lowering.failure(kind, method.describe(), site));
        code.statements().forEach(lowering.out::add);
        return new Value.Scalar(Operators.cast(method.primitiveResult(), lowering.out.shallow(result)));
    }

    private Refusal refuse() {
        boolean inexact = method.owner().equals("java.lang.StrictMath")
                && JdkMethods.find("java.lang.Math", method.name()).isPresent();
        return inexact
                ? Refusal.at(site, Message.STRICT_MATH, method.name())
                : Refusal.at(site, Message.LIBRARY_METHOD, method.describe());
    }
}
