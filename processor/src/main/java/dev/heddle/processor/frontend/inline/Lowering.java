package dev.heddle.processor.frontend.inline;

import dev.heddle.processor.diagnostics.Message;
import dev.heddle.processor.frontend.function.Function;
import dev.heddle.processor.frontend.function.Member;
import dev.heddle.processor.frontend.function.Reference;
import dev.heddle.processor.frontend.function.Refusal;
import dev.heddle.processor.frontend.function.Site;
import dev.heddle.processor.frontend.library.BuiltIns;
import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Failure;
import dev.heddle.processor.ir.Stmt;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The lowering of one kernel body, operator or constant, with every call in it inlined. */
public final class Lowering {
    /** A function that takes closures may be inlined within itself so often. Beyond that it counts as recursive. */
    private static final int MAX_REENTRIES = 16;

    /** A call that is being inlined. */
    private record Inlined(Function function, String name, Site site) {}

    final Emitter out;
    final int maxArrayCells;
    private final Inliner inliner;
    private final Site root;
    private final Deque<Inlined> calls = new ArrayDeque<>();
    private final Map<Reference, Member> used = new LinkedHashMap<>();
    private final Set<Refusal.Placed> errors = new LinkedHashSet<>();

    /** The call of the JDK method that is being inlined. Its failures are put there. */
    private @Nullable Inlined jdkCall;

    private boolean failed;

    /** {@code root} is the declaration that exceeded limits are reported on. */
    Lowering(Inliner inliner, Site root, int maxArrayCells) {
        this.inliner = inliner;
        this.root = root;
        this.maxArrayCells = maxArrayCells;
        out = new Emitter(new Stmt.Line(root.file(), root.line()));
    }

    /** Runs the whole lowering. Empty if anything in it was refused. */
    public Optional<Body> body(Supplier<Value> writer) {
        Value result = run(() -> writer.get().map(out::share));
        return result == Value.Missing.VALUE
                ? Optional.empty()
                : Optional.of(new Body(out.current().statements(), result.leaves()));
    }

    Value run(Supplier<Value> writer) {
        try {
            Value value = attempt(writer);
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

    public void note(Refusal refusal) {
        if (refusal.getCause() != null) {
            throw new CompletionException(refusal.getCause());
        }
        failed = true;
        refusal.error().map(this::inSource).ifPresent(errors::add);
    }

    /** An error in stored code goes to the innermost call that has source. */
    private Refusal.Placed inSource(Refusal.Placed error) {
        Site site = error.site();
        return calls.stream()
                .filter(call -> site.tree() == null && call.site().tree() != null)
                .findFirst()
                .map(call ->
                        new Refusal.Placed(call.site(), error.problem().within(call.name(), site.file(), site.line())))
                .orElse(error);
    }

    public Collection<Refusal.Placed> errors() {
        return errors;
    }

    /** The members that the result depends on, in the order of their first use. */
    public Collection<Member> used() {
        return used.values();
    }

    public void dependOn(Reference reference) {
        if (jdkCall == null) {
            inliner.program.find(reference).ifPresent(this::dependOn);
        }
    }

    void dependOn(Member member) {
        used.putIfAbsent(member.reference(), member);
    }

    public Value constant(Reference reference, Site use) {
        return inliner.constants.read(inliner.program.member(reference, use), this, use);
    }

    public Value call(Reference callee, List<Value> arguments, Site site) {
        if (callee.isInJdk()) {
            return new JdkCalls(this, callee, site).lower(arguments);
        } else if (jdkCall != null) {
            return inline(BuiltIns.PROGRAM.member(callee, site), arguments, site);
        }
        Member member = inliner.program.member(callee, site);
        dependOn(member);
        return inline(member, arguments, site);
    }

    /** Calls a kernel that returns an array of this length, and gives its cells. */
    public Value callForCells(Reference kernel, List<Value> arguments, int count, Site site) {
        Member member = inliner.program.member(kernel, site);
        dependOn(member);
        return inline(
                new Inlined(member.function(), kernel.describe(), site),
                member.refusals(),
                arguments,
                frame -> frame.runForCells(member.function(), arguments, count, site));
    }

    /** Inlines what stands for a method of the JDK. */
    Value callBuiltIn(Member member, Reference method, List<Value> arguments, Site site) {
        Inlined outer = jdkCall;
        jdkCall = outer == null ? new Inlined(member.function(), method.describe(), site) : outer;
        try {
            return inline(member, arguments, site);
        } finally {
            jdkCall = outer;
        }
    }

    Value apply(Value target, List<Value> arguments, Site site) {
        if (!(target instanceof Value.Closure closure)) {
            throw Refusal.silent();
        }
        List<Value> all =
                Stream.concat(closure.captured().stream(), arguments.stream()).toList();
        return inline(new Inlined(closure.function(), "a lambda", site), List.of(), all);
    }

    private Value inline(Member member, List<Value> arguments, Site site) {
        return inline(
                new Inlined(member.function(), member.reference().describe(), site), member.refusals(), arguments);
    }

    private Value inline(Inlined call, List<Refusal> refusals, List<Value> arguments) {
        return inline(call, refusals, arguments, frame -> frame.run(call.function(), arguments));
    }

    @SuppressWarnings("ReferenceEquality") // Two functions with the same code are still two.
    private Value inline(
            Inlined call,
            List<Refusal> refusals,
            List<Value> arguments,
            java.util.function.Function<Frame, Value> run) {
        long entries = calls.stream()
                .filter(outer -> outer.function() == call.function())
                .count();
        if (entries > (arguments.stream().anyMatch(Value.Closure.class::isInstance) ? MAX_REENTRIES : 0)) {
            throw Refusal.at(call.site(), Message.RECURSION, call.name());
        }
        calls.push(call);
        Stmt.Line caller = out.line();
        try {
            refusals.forEach(this::note);
            return run.apply(new Frame(this));
        } finally {
            calls.pop();
            out.setLine(caller);
        }
    }

    void setLine(Site site) {
        if (jdkCall == null) {
            out.setLine(new Stmt.Line(site.file(), site.line()));
        }
    }

    Failure failure(Failure.Kind kind, String subject, Site site) {
        if (jdkCall == null) {
            return new Failure(kind, subject, site.file(), site.line());
        }
        Failure.Kind meant = kind == Failure.Kind.THROWN_ARITHMETIC ? Failure.Kind.OVERFLOW : kind;
        return new Failure(
                meant, jdkCall.name(), jdkCall.site().file(), jdkCall.site().line());
    }
}
