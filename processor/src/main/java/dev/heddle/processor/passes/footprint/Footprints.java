package dev.heddle.processor.passes.footprint;

import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.KernelForms;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Tap;
import dev.heddle.processor.ir.Walk;
import dev.heddle.processor.passes.analysis.Definitions;
import dev.heddle.processor.passes.analysis.Lines;
import dev.heddle.processor.passes.transform.Taps;
import dev.heddle.runtime.format.Footprint;
import dev.heddle.runtime.format.Footprint.Op;
import dev.heddle.runtime.format.KernelDescriptor.Subscript;
import dev.heddle.runtime.format.Place;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Makes a kernel's {@link Footprint}. It has the reads that the optimiser drops, since the reference device makes them,
 * and each tap without its guards, since a schedule fetches it for every element.
 */
public final class Footprints {
    private final Footprint.Builder footprint;
    private final Map<Symbol, Integer> terms = new HashMap<>();

    /** The counter whose next turn is being worked out from a guess, which {@link #terms} holds. */
    private final Symbol.@Nullable Counter guessed;

    /** Assumes nothing. */
    private final Footprints plain;

    private Footprints(Footprint.Builder footprint, Symbol.@Nullable Counter guessed, @Nullable Footprints plain) {
        this.footprint = footprint;
        this.guessed = guessed;
        this.plain = plain == null ? this : plain;
    }

    public static Footprint of(KernelForms forms) {
        Footprint.Builder footprint = new Footprint.Builder();
        Body body = forms.simplified();
        Lines lines = Lines.in(body.statements());
        Map<Tap, Optional<Place>> places = places(forms);
        for (Tap tap : forms.taps()) {
            footprint.add(new Footprint.Read(
                    tap.array().position(),
                    tap.subscripts().stream()
                            .map(subscript -> footprint.subscript(new Subscript(subscript.index(), subscript.offset())))
                            .toList(),
                    places.getOrDefault(tap, Optional.empty())));
        }
        Definitions definitions = Definitions.in(body);
        Set<Tap> taps = Set.copyOf(forms.taps());
        Predicate<Stmt.Read> isComputed = read -> read.array() instanceof Array.Parameter
                && Taps.of(read, definitions, forms.general().indices())
                        .filter(taps::contains)
                        .isEmpty();
        if (Walk.all(Stmt.Read.class, body.statements()).stream().anyMatch(isComputed)) {
            Footprints writer = new Footprints(footprint, null, null);
            Subscripts.of(forms.general(), body).forEach((read, subscripts) -> {
                if (isComputed.test(read)) {
                    List<Integer> terms = subscripts.stream().map(writer::term).toList();
                    footprint.add(new Footprint.Read(
                            ((Array.Parameter) read.array()).position(),
                            terms,
                            lines.of(read).map(Stmt.Line::place)));
                }
            });
        }
        return footprint.build();
    }

    private static Map<Tap, Optional<Place>> places(KernelForms forms) {
        Body body = forms.general().body();
        Lines lines = Lines.in(body.statements());
        Definitions definitions = Definitions.in(body);
        Map<Tap, Optional<Place>> places = new HashMap<>();
        for (Stmt.Read read : Walk.all(Stmt.Read.class, body.statements())) {
            Taps.of(read, definitions, forms.general().indices())
                    .ifPresent(tap -> places.putIfAbsent(tap, lines.of(read).map(Stmt.Line::place)));
        }
        return places;
    }

    private int term(Symbol symbol) {
        Integer term = terms.get(symbol);
        if (term == null) {
            if (symbol instanceof Symbol.Leaf leaf) {
                term = footprint.term(leaf.term.op(), leaf.term.left(), leaf.term.right());
            } else if (symbol instanceof Symbol.Operation operation) {
                term = operation(operation.op, term(operation.left), term(operation.right));
            } else {
                term = counter((Symbol.Counter) symbol);
            }
            terms.put(symbol, term);
        }
        return term;
    }

    private int operation(Op op, int left, int right) {
        int any = footprint.any();
        return switch (op) {
            case ADD, SUBTRACT, MULTIPLY, SHIFT_LEFT, EITHER, INVARIANT ->
                left == any || right == any ? any : footprint.term(op, left, right);
            case AT_MOST, AT_LEAST -> right == any ? left : footprint.term(op, left, right);
            case WHEN -> left == any || right == any ? left : footprint.term(op, left, right);
            default -> op.isReal() && (left == any || right == any) ? any : footprint.term(op, left, right);
        };
    }

    /** Guesses that it moves one way from where it starts. While it is checked, the loop's other counters are unknown. */
    private int counter(Symbol.Counter counter) {
        if (guessed != null) {
            return counter.loop < guessed.loop ? plain.term(counter) : footprint.any();
        }
        int first = term(counter.first);
        Symbol next = counter.next;
        if (next == null) {
            return first;
        }
        int guess = operation(falls(next) ? Op.AT_MOST : Op.AT_LEAST, footprint.any(), first);
        Footprints turn = new Footprints(footprint, counter, this);
        turn.terms.put(counter, guess);
        return operation(Op.EITHER, first, operation(Op.INVARIANT, guess, turn.term(next)));
    }

    private static boolean falls(Symbol next) {
        return next instanceof Symbol.Operation operation
                && switch (operation.op) {
                    case SUBTRACT, DIVIDE, SHIFT_RIGHT, SHIFT_RIGHT_UNSIGNED -> true;
                    case AT_MOST, AT_LEAST, WHEN, EITHER -> falls(operation.left);
                    default -> false;
                };
    }
}
