package dev.heddle.processor.passes;

import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Failure;
import dev.heddle.processor.ir.Gathering;
import dev.heddle.processor.ir.Kernel;
import dev.heddle.processor.ir.KernelForms;
import dev.heddle.processor.ir.Operator;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Tap;
import dev.heddle.processor.ir.Walk;
import dev.heddle.processor.ir.tools.ComponentReads;
import dev.heddle.processor.ir.tools.IrPrinter;
import dev.heddle.processor.ir.tools.TypeChecker;
import dev.heddle.processor.passes.range.Facts;
import dev.heddle.processor.passes.transform.ClampedReads;
import dev.heddle.processor.passes.transform.Contract;
import dev.heddle.processor.passes.transform.DeadCode;
import dev.heddle.processor.passes.transform.ExpandCalls;
import dev.heddle.processor.passes.transform.Flatten;
import dev.heddle.processor.passes.transform.Proofs;
import dev.heddle.processor.passes.transform.Scalarise;
import dev.heddle.processor.passes.transform.Selects;
import dev.heddle.processor.passes.transform.Simplify;
import dev.heddle.processor.passes.transform.Slices;
import dev.heddle.processor.passes.transform.Taps;
import dev.heddle.processor.passes.transform.UnrollBudget;
import dev.heddle.runtime.format.ComponentAxis;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * The optimiser. Every body it gives is in normal form: a statement does at most one operation, on constants, taps and
 * immutable variables, and a mutable variable is read only by a {@link Stmt.Let} that copies it.
 */
public final class Passes {
    private final Kernel kernel;
    private final BiConsumer<String, Kernel> observer;

    private Passes(Kernel kernel, BiConsumer<String, Kernel> observer) {
        this.kernel = kernel;
        this.observer = observer;
    }

    public static KernelForms run(Kernel written) {
        return new Passes(written, (pass, result) -> {}).forms();
    }

    /** Also gives {@code dump} the name of each pass and the text of its result. A name may come more than once. */
    public static KernelForms run(Kernel written, BiConsumer<String, String> dump) {
        return new Passes(written, (pass, result) -> dump.accept(pass, IrPrinter.print(result))).forms();
    }

    /** A kernel with {@code @Components}, with hidden arrays for the slices that it reads. It takes the place of the written one. */
    public static Kernel sliced(Kernel written, Optional<Array.Parameter> state, ComponentAxis components) {
        Passes passes = new Passes(written, (pass, result) -> {});
        Body body = state.map(array -> Slices.withCount(written.body(), array, components))
                .orElse(written.body());
        Kernel unrolled = passes.simplified(passes.new Stage("sliced", body, written::withBody))
                .result();
        return Slices.run(unrolled, state.orElse(null), components);
    }

    /** The optimised forms with bodies in place of their transcendental calls. Their taps and failures stay. */
    public static KernelForms expand(KernelForms forms, Function<Expr.Call, ExpandCalls.Definition> definitions) {
        UnaryOperator<Body> expand = body -> {
            Body expanded = ExpandCalls.run(body, definitions);
            return expanded.equals(body)
                    ? body
                    : DeadCode.run(Simplify.run(expanded, forms.general().fastMath(), UnrollBudget.none()));
        };
        Kernel general = forms.general().withBody(expand.apply(forms.general().body()));
        if (general.gathering() instanceof Gathering.Combining combining) {
            Operator operator = combining.operator();
            general = general.withGathering(combining.withOperator(operator.withBody(expand.apply(operator.body()))));
        }
        TypeChecker.check(general);
        return new KernelForms(
                forms.written(),
                forms.simplified(),
                general,
                expand.apply(forms.guarded()),
                expand.apply(forms.interior()),
                forms.taps(),
                forms.failures());
    }

    /** Has the written form in place of all. */
    public static KernelForms unoptimised(Kernel written) {
        Body body = written.body();
        return new KernelForms(written, body, written, body, body, List.of(), failures(written));
    }

    private KernelForms forms() {
        Stage simplified = simplified(new Stage("general", kernel.body(), kernel::withBody));
        Kernel general = proven(simplified);
        if (kernel.gathering() instanceof Gathering.Combining combining) {
            Kernel rest = general;
            Operator operator = combining.operator();
            general = proven(simplified(new Stage(
                    "operator",
                    operator.body(),
                    body -> rest.withGathering(combining.withOperator(operator.withBody(body))))));
        }
        Body guarded = guarded(new Stage("guarded", general.body(), general::withBody));
        List<Tap> taps = Taps.of(guarded);

        List<Tap> hoped = ClampedReads.hopedTaps(guarded, kernel.indices());
        Body interior = interior(new Stage("interior", guarded, general::withBody), union(taps, hoped));
        if (!Taps.of(interior).containsAll(hoped)) {
            interior = interior(new Stage("interior", guarded, general::withBody), taps);
        }
        return new KernelForms(
                kernel, simplified.body, general, guarded, interior, union(taps, Taps.of(interior)), failures(kernel));
    }

    private Stage simplified(Stage stage) {
        return stage.then("written", body -> body)
                .then("unroll", this::unroll)
                .then("scalarise", Scalarise::run)
                .then("unroll", this::unroll)
                .then("flatten", Flatten::run)
                .then("selects", Selects::forTinyBranches)
                .then("simplify", this::simplify);
    }

    private Kernel proven(Stage stage) {
        return stage.then("proofs", body -> Proofs.run(body, new Facts()))
                .then("simplify", this::simplify)
                .then("dead-code", DeadCode::run)
                .then("components", ComponentReads::pruned)
                .then("contract", body -> kernel.fastMath() ? DeadCode.run(simplify(Contract.run(body))) : body)
                .result();
    }

    private Body guarded(Stage stage) {
        return stage.then("taps", body -> Slices.knowingTapsExist(Taps.introduce(body, kernel.indices())))
                .then("simplify", this::simplify)
                .then("dead-code", DeadCode::run)
                .body;
    }

    private Body interior(Stage stage, List<Tap> inside) {
        return stage.then("proofs", body -> Proofs.run(body, Taps.factsInside(inside, kernel.indices())))
                .then("simplify", this::simplify)
                .then("taps", body -> Taps.unchecked(Taps.introduce(body, kernel.indices())))
                .then("dead-code", DeadCode::run)
                .then("flatten", Flatten::run)
                .then("selects", Selects::forLanes)
                .then("simplify", this::simplify)
                .then("dead-code", DeadCode::run)
                .body;
    }

    private Body unroll(Body body) {
        return Simplify.run(body, kernel.fastMath(), UnrollBudget.standard());
    }

    private Body simplify(Body body) {
        return Simplify.run(body, kernel.fastMath(), UnrollBudget.none());
    }

    /** No pass invents a failure, so the written form has them all. */
    private static List<Failure> failures(Kernel kernel) {
        List<Stmt> statements = new ArrayList<>(kernel.body().statements());
        if (kernel.gathering() instanceof Gathering.Combining combining) {
            statements.addAll(combining.operator().body().statements());
        }
        return Walk.all(Stmt.class, statements).stream()
                .map(Stmt::failure)
                .filter(Objects::nonNull)
                .distinct()
                .toList();
    }

    private static List<Tap> union(List<Tap> first, List<Tap> second) {
        return Stream.concat(first.stream(), second.stream()).distinct().toList();
    }

    /** A body on its way through the passes, checked and shown after each as part of its kernel. */
    private final class Stage {
        private final String form;
        private final Body body;
        private final Function<Body, Kernel> context;

        Stage(String form, Body body, Function<Body, Kernel> context) {
            this.form = form;
            this.body = body;
            this.context = context;
        }

        Stage then(String name, UnaryOperator<Body> pass) {
            Stage next = new Stage(form, pass.apply(body), context);
            observer.accept(form + "-" + name, next.result());
            TypeChecker.check(next.result());
            return next;
        }

        Kernel result() {
            return context.apply(body);
        }
    }
}
