package dev.heddle.processor.passes.footprint;

import dev.heddle.processor.ir.BinaryOp;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Intrinsic;
import dev.heddle.processor.ir.Kernel;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.UnaryOp;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.passes.analysis.Definitions;
import dev.heddle.processor.passes.analysis.ScopedMap;
import dev.heddle.processor.passes.range.Facts;
import dev.heddle.processor.passes.range.Interval;
import dev.heddle.runtime.format.Footprint.Op;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The symbols of the immutable operands at one place in a body in normal form, under the conditions that lead there. */
final class Values {
    /** How many parts of a compound condition to look at. */
    private static final int MAX_CONDITION_PARTS = 32;

    private final Map<Expr, Symbol> symbols = new HashMap<>();
    private final ScopedMap<Symbol, Symbol> narrowed = new ScopedMap<>();
    private final Definitions definitions = new Definitions();

    /** Under {@code @FastMath} each device may round in its own way. */
    private final boolean followsReals;

    private int conditionsLeft;

    Values(Kernel kernel) {
        followsReals = !kernel.fastMath();
        for (int index = 0; index < kernel.indices().size(); index++) {
            symbols.put(kernel.indices().get(index), Symbol.leaf(Op.INDEX, index, 0));
        }
        for (int scalar = 0; scalar < kernel.scalars().size(); scalar++) {
            symbols.put(kernel.scalars().get(scalar), Symbol.leaf(Op.SCALAR, scalar, 0));
        }
        kernel.gathering().carried().forEach(symbols::remove);
    }

    static boolean follows(Type type) {
        return Facts.follows(type) && type != Type.BOOLEAN;
    }

    /** A value that is known for the elements that pass some guards, as {@link #assume} gives them. */
    static Symbol when(Symbol value, List<Symbol> guards) {
        Symbol guarded = value;
        for (Symbol guard : guards) {
            guarded = guard == value ? guarded : Symbol.of(Op.WHEN, guarded, guard);
        }
        return guarded;
    }

    int mark() {
        return narrowed.mark();
    }

    void revert(int mark) {
        narrowed.revert(mark);
    }

    void set(Var variable, Symbol value) {
        symbols.put(variable, value);
    }

    void define(Stmt.Let let) {
        definitions.add(let);
        if (follows(let.target().type())) {
            set(let.target(), result(let.value()));
        } else if (let.target().type().isFloating() && followsReals) {
            set(let.target(), real(let.value()));
        }
    }

    Symbol of(Expr operand) {
        return narrowed(unconditional(operand));
    }

    Symbol narrowed(Symbol symbol) {
        return Objects.requireNonNullElse(narrowed.get(symbol), symbol);
    }

    /** Narrows the operands of a condition, and returns what has become of them. */
    List<Symbol> assume(Expr condition, boolean outcome) {
        List<Symbol> guards = new ArrayList<>();
        conditionsLeft = MAX_CONDITION_PARTS;
        assumePart(condition, outcome, guards);
        return guards;
    }

    private Symbol unconditional(Expr operand) {
        if (operand instanceof Const constant) {
            return switch (constant.type()) {
                case FLOAT -> Symbol.real(constant.asFloat());
                case DOUBLE -> Symbol.real(constant.asDouble());
                default -> Symbol.constant(constant.asInt());
            };
        }
        return symbols.computeIfAbsent(
                operand,
                unknown -> unknown instanceof Expr.Length length
                        ? Symbol.leaf(Op.LENGTH, length.array().position(), length.axis())
                        : anyOf(unknown.type()));
    }

    private static Symbol anyOf(Type type) {
        return type == Type.INT || !follows(type)
                ? Symbol.any()
                : Symbol.between(Interval.of(type).min(), Interval.of(type).max());
    }

    /** Of an operation, or of an operand without what the conditions say. */
    Symbol result(Expr operation) {
        List<Expr> operands = operation.operands();
        if (operands.isEmpty()) {
            return unconditional(operation);
        } else if (operation instanceof Expr.Select select) {
            return Symbol.of(
                    Op.EITHER,
                    given(select.condition(), true, select.ifTrue()),
                    given(select.condition(), false, select.ifFalse()));
        } else if (operation instanceof Expr.Cast cast
                && cast.type() == Type.INT
                && !follows(cast.operand().type())) {
            return truncated(cast.operand());
        } else if (operation.type() != Type.INT || !follows(operands.get(0).type())) {
            return anyOf(operation.type());
        }
        Symbol first = of(operands.get(0));
        if (operation instanceof Expr.Unary unary) {
            return Symbol.of(Op.SUBTRACT, Symbol.constant(unary.op() == UnaryOp.NEGATE ? 0 : -1), first);
        } else if (operation instanceof Expr.Binary binary) {
            return binary.op() == BinaryOp.OR || binary.op() == BinaryOp.XOR
                    ? Symbol.any()
                    : Symbol.of(Op.valueOf(binary.op().name()), first, of(binary.right()));
        } else if (operation instanceof Expr.Call call) {
            return switch (call.function()) {
                case MIN -> Symbol.of(Op.MIN, first, of(operands.get(1)));
                case MAX -> Symbol.of(Op.MAX, first, of(operands.get(1)));
                case ABS -> magnitude(first);
                default -> Symbol.between(0, Integer.SIZE);
            };
        }
        return unconditional(operands.get(0));
    }

    private Symbol truncated(Expr operand) {
        Expr real = operand.type() == Type.LONG && definitions.of(operand) instanceof Expr.Cast cast
                ? cast.operand()
                : operand;
        return real.type().isFloating() && followsReals ? Symbol.of(Op.TO_INT, of(real)) : Symbol.any();
    }

    private Symbol real(Expr operation) {
        Symbol exact = Symbol.any();
        if (operation.operands().isEmpty()) {
            return of(operation);
        } else if (operation instanceof Expr.Select select) {
            return Symbol.of(Op.REAL_EITHER, of(select.ifTrue()), of(select.ifFalse()));
        } else if (operation instanceof Expr.Cast cast && cast.operand().type() != Type.LONG) {
            exact = cast.operand().type().isFloating() ? of(cast.operand()) : Symbol.of(Op.TO_REAL, of(cast.operand()));
        } else if (operation instanceof Expr.Unary negation) {
            exact = Symbol.of(Op.REAL_SUBTRACT, Symbol.real(0), of(negation.operand()));
        } else if (operation instanceof Expr.Binary binary && binary.op() != BinaryOp.REMAINDER) {
            exact = Symbol.of(Op.valueOf("REAL_" + binary.op().name()), of(binary.left()), of(binary.right()));
        } else if (operation instanceof Expr.Call call
                && (call.function() == Intrinsic.FLOOR || call.function() == Intrinsic.CEIL)) {
            exact = Symbol.of(
                    Op.valueOf(call.function().name()), of(call.operands().get(0)));
        }
        return operation.type() == Type.FLOAT ? Symbol.of(Op.TO_FLOAT, exact) : exact;
    }

    private static Symbol magnitude(Symbol value) {
        Symbol zero = Symbol.constant(0);
        return Symbol.of(
                Op.EITHER,
                Symbol.of(Op.AT_LEAST, value, zero),
                Symbol.of(Op.SUBTRACT, zero, Symbol.of(Op.AT_MOST, value, zero)));
    }

    private Symbol given(Expr condition, boolean outcome, Expr operand) {
        int mark = mark();
        List<Symbol> guards = assume(condition, outcome);
        Symbol value = when(of(operand), guards);
        revert(mark);
        return value;
    }

    private void assumePart(Expr condition, boolean outcome, List<Symbol> guards) {
        if (conditionsLeft-- <= 0) {
            return;
        }
        Expr operation = definitions.of(condition);
        if (operation instanceof Expr.Unary not) {
            assumePart(not.operand(), !outcome, guards);
        } else if (operation instanceof Expr.Binary binary) {
            if (binary.op() == (outcome ? BinaryOp.AND : BinaryOp.OR)) {
                assumePart(binary.left(), outcome, guards);
                assumePart(binary.right(), outcome, guards);
            } else if (binary.op().isComparison() && binary.left().type() == Type.INT) {
                assumeComparison(outcome ? binary.op() : binary.op().opposite(), binary.left(), binary.right(), guards);
            }
        }
    }

    private void assumeComparison(BinaryOp op, Expr left, Expr right, List<Symbol> guards) {
        switch (op) {
            case LESS -> assumeOrder(left, right, 1, guards);
            case LESS_OR_EQUAL -> assumeOrder(left, right, 0, guards);
            case GREATER -> assumeOrder(right, left, 1, guards);
            case GREATER_OR_EQUAL -> assumeOrder(right, left, 0, guards);
            case EQUAL -> {
                assumeOrder(left, right, 0, guards);
                assumeOrder(right, left, 0, guards);
            }
            default -> {}
        }
    }

    private void assumeOrder(Expr lower, Expr higher, int gap, List<Symbol> guards) {
        Symbol low = of(lower);
        Symbol high = of(higher);
        Symbol distance = Symbol.constant(gap);
        narrow(lower, Symbol.of(Op.AT_MOST, low, gap == 0 ? high : Symbol.of(Op.SUBTRACT, high, distance)), guards);
        narrow(higher, Symbol.of(Op.AT_LEAST, high, gap == 0 ? low : Symbol.of(Op.ADD, low, distance)), guards);
    }

    /** A bound that is the same for all elements is left alone, so that it stays plain that it is. */
    private void narrow(Expr operand, Symbol value, List<Symbol> guards) {
        Symbol symbol = unconditional(operand);
        if (!symbol.isUniform()) {
            narrowed.put(symbol, value);
            guards.add(value);
        }
    }
}
