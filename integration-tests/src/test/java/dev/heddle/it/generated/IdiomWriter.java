package dev.heddle.it.generated;

import static dev.heddle.it.support.Primitive.BOOLEAN;
import static dev.heddle.it.support.Primitive.INT;

import dev.heddle.annotations.Edge;
import dev.heddle.annotations.Op;
import dev.heddle.it.generated.Gathering.Operator;
import dev.heddle.it.generated.Usage.Extent;
import dev.heddle.it.generated.Usage.Habits;
import dev.heddle.it.support.Primitive;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Writes a kernel around one {@link Idiom}. Consecutive seeds take the idioms in turn, and each round of them has one
 * {@link Style}.
 */
final class IdiomWriter {
    /** The ordinary ways to write a kernel that are not a textbook stencil, and that a compiler has to treat specially. */
    enum Idiom {
        SHORT_LAST_AXIS,
        SHARED_OPERANDS,
        FOLD_IN_A_LOOP,
        UNIFORM_LOOP,
        DIVERGENT_LOOP,
        LOCAL_ARRAY,
        ARGUMENT_OFFSETS,
        STRIDED_READS,
        GATHER,
        TABLE,
        CASTS_AND_ROOTS,
        THIN_VIEWS,
        IN_PLACE,
        RECORD_OPERATOR,
        MANY_HELPERS;

        static Idiom of(long seed) {
            return values()[Math.floorMod(seed, values().length)];
        }

        /** Writes statements, and returns the variable that holds their value. */
        String write(Sketch sketch, Gathering gathering) {
            Dice dice = sketch.dice;
            return switch (this) {
                case SHORT_LAST_AXIS -> ReadIdioms.channels(sketch);
                case SHARED_OPERANDS -> LoopIdioms.sharedOperands(sketch, gathering.kept(sketch.rank));
                case FOLD_IN_A_LOOP -> LoopIdioms.foldInALoop(sketch);
                case UNIFORM_LOOP -> LoopIdioms.uniformLoop(sketch);
                case DIVERGENT_LOOP ->
                    dice.percent(85) ? LoopIdioms.divergentLoop(sketch) : LoopIdioms.searchingHelper(sketch);
                case LOCAL_ARRAY -> LoopIdioms.localArray(sketch);
                case ARGUMENT_OFFSETS ->
                    dice.percent(50) ? ReadIdioms.argumentOffsets(sketch) : ReadIdioms.argumentRadius(sketch);
                case STRIDED_READS ->
                    switch (dice.below(8)) {
                        case 0, 1, 2 -> ReadIdioms.resampled(sketch);
                        case 3, 4, 5 -> ReadIdioms.permuted(sketch);
                        case 6 -> ReadIdioms.redBlack(sketch);
                        default -> ReadIdioms.mixedChannels(sketch);
                    };
                case GATHER -> ReadIdioms.gather(sketch);
                case TABLE -> ReadIdioms.table(sketch);
                case CASTS_AND_ROOTS -> dice.percent(60) ? ValueIdioms.casts(sketch) : ValueIdioms.roots(sketch);
                case THIN_VIEWS -> ReadIdioms.neighbours(sketch);
                case IN_PLACE -> dice.percent(75) ? ReadIdioms.rowBefore(sketch) : ReadIdioms.neighbours(sketch);
                case RECORD_OPERATOR -> sketch.write("T $r = #V;\n...");
                case MANY_HELPERS -> ValueIdioms.manyHelpers(sketch);
            };
        }
    }

    private enum Style {
        /** With operations that fail in one element, and others that would but for their guards. */
        FAILING,
        /** The idiom alone, as a schedule that is made for it expects it. */
        BARE,
        /** With those, with other idioms inside and beside it, and with random statements. */
        MIXED
    }

    /** Those that suit any signature, and are cheap enough to be inside a loop. */
    private static final List<Idiom> NESTING = List.of(
            Idiom.UNIFORM_LOOP,
            Idiom.DIVERGENT_LOOP,
            Idiom.LOCAL_ARRAY,
            Idiom.ARGUMENT_OFFSETS,
            Idiom.STRIDED_READS,
            Idiom.GATHER,
            Idiom.TABLE,
            Idiom.CASTS_AND_ROOTS);

    /** Mostly several vectors and a tail, and now and then the long axis is another than the last. */
    private static final Extent COLUMNS = Extent.among(1, 3, 4, 10, 16, 17, 31, 33, 47, 53, 64, 65, 70, 70, 131);

    private static final Extent ROWS = Extent.among(1, 2, 3, 4, 5, 7, 8, 9, 13, 18, 35, 70);
    private static final Extent LINE = Extent.among(1, 7, 16, 33, 70, 129, 300, 1100);
    private static final List<Integer> EDGE_PERCENTS = List.of(0, 0, 0, 3, 50);

    private final Dice dice;
    private final Idiom idiom;
    private final Style style;
    private final int rank;
    private final Gathering gathering;
    private final List<Primitive> results;
    private final Primitive type;
    private int nestings;
    private boolean trapped;

    private IdiomWriter(long seed, boolean swept) {
        int idioms = Idiom.values().length;
        dice = new Dice(seed);
        idiom = Idiom.of(seed);
        style = Style.values()[Math.floorMod(Math.floorDiv(seed, idioms), Style.values().length)];
        rank = switch (idiom) {
            case SHORT_LAST_AXIS, SHARED_OPERANDS -> dice.oneOf(2, 3, 3, 3, 4);
            case THIN_VIEWS, IN_PLACE -> dice.oneOf(2, 2, 3);
            case FOLD_IN_A_LOOP -> dice.oneOf(1, 2, 2, 2, 3);
            default -> dice.oneOf(1, 1, 2, 2, 2, 2, 2, 3, 3, 4);
        };
        Primitive drawn = promoted(dice.number());
        boolean folds = idiom == Idiom.SHARED_OPERANDS || idiom == Idiom.RECORD_OPERATOR;
        gathering = swept && !folds ? Gathering.Sweep.random(dice, rank) : gathering(drawn);
        results = gathering.results(dice, idiom != Idiom.IN_PLACE && dice.percent(20) ? 2 : 1);
        type = idiom == Idiom.RECORD_OPERATOR || dice.percent(20) ? drawn : promoted(results.get(results.size() - 1));
        nestings = style == Style.MIXED ? dice.between(1, 2) : 0;
    }

    static Program program(long seed) {
        return program(seed, false);
    }

    /** An idiom that is a reduction stays one. */
    static Program program(long seed, boolean swept) {
        return new IdiomWriter(seed, swept).write(seed);
    }

    private Gathering gathering(Primitive number) {
        int axis = dice.percent(50) ? rank - 1 : dice.below(rank);
        return switch (idiom) {
            case SHARED_OPERANDS -> {
                int other = rank > 2 && dice.percent(20) ? dice.below(rank) : axis;
                yield new Gathering.Reduce(
                        new Operator.BuiltIn(dice.oneOf(Op.SUM, Op.SUM, Op.SUM, Op.SUM, Op.MIN, Op.MAX, Op.XOR)),
                        IntStream.of(axis, other).distinct().sorted().boxed().toList());
            }
            case RECORD_OPERATOR ->
                dice.percent(30)
                        ? new Gathering.Scan(RecordOperators.random(dice, number, false), axis, dice.percent(40))
                        : new Gathering.Reduce(
                                RecordOperators.random(dice, number, style != Style.BARE && dice.percent(60)),
                                dice.percent(50) ? Plan.axes(rank) : List.of(axis));
            case IN_PLACE -> new Gathering.Stencil();
            default -> dice.percent(30) ? new Gathering.Stencil() : Gathering.random(dice, rank);
        };
    }

    private Program write(long seed) {
        Plan frame = frame();
        Sketch sketch = new Sketch(dice, frame, type, style != Style.MIXED, this::element, this::fill);
        if (frame.usage().sized()) {
            sketch.write("T own = #0;", sketch.read(sketch.field(), sketch.indices()));
        }
        if (style != Style.BARE) {
            sketch.write("int gap = #0 - #1, extra = 0;", Plan.serialNumber(rank), sketch.scalar(INT, Plan.Role.TRAP));
        }
        if (frame.stepped()) {
            sketch.scope.variables.add(new Scope.Variable("step", INT, false));
        }
        sketch.write("T value = #0;", idiom.write(sketch, gathering));
        for (int i = 0; i < frame.carried().size(); i++) {
            sketch.write("value += #0 / 2;", Expressions.converted(frame.carry(i), results.get(i), type));
        }
        if (style == Style.BARE) {
            sketch.write("#return value;");
        } else {
            finish(sketch, frame);
        }
        Plan plan = frame.with(sketch.arrays, sketch.scalars, sketch.extents);
        return new Program(
                seed, plan, Packing.NONE, sketch.members + operatorMembers() + plan.header() + sketch.body + "    }\n");
    }

    private void finish(Sketch sketch, Plan frame) {
        Hazards.guarded(sketch);
        if (!trapped || style == Style.FAILING) {
            Hazards.trap(sketch);
        }
        while (nestings > 0) {
            nestings--;
            sketch.write("if (#C || #X % 3 > 0) {");
            sketch.write("value -= #0;\n}", dice.pick(NESTING).write(sketch, gathering));
        }
        sketch.write("value += extra % 61#0;", frame.stepped() ? " + step" : "");
        sketch.scope.variables.add(new Scope.Variable("value", type, true));
        int statements = style == Style.MIXED && frame.usage().sized() ? dice.below(4) : 0;
        sketch.body.append(new Statements(dice, sketch.expressions, true, scope -> element("value"))
                .body(sketch.scope, statements));
    }

    private void fill(Sketch sketch) {
        if (style == Style.BARE) {
            return;
        }
        if (dice.percent(50)) {
            Hazards.guarded(sketch);
        }
        if (dice.percent(50)) {
            trapped = true;
            Hazards.trap(sketch);
        }
        if (nestings > 0 && idiom != Idiom.FOLD_IN_A_LOOP && idiom != Idiom.SHARED_OPERANDS && dice.percent(60)) {
            int left = nestings - 1;
            nestings = 0;
            sketch.write("extra += (int) (16 * #0);", dice.pick(NESTING).write(sketch, gathering));
            nestings = left;
        }
    }

    /** The signature before the idiom adds to it. Where the call is sized, the first array has a cell for each element. */
    private Plan frame() {
        boolean sized =
                switch (idiom) {
                    case SHARED_OPERANDS, FOLD_IN_A_LOOP -> dice.percent(15);
                    case STRIDED_READS, GATHER -> dice.percent(60);
                    default -> true;
                };
        boolean alike = idiom == Idiom.IN_PLACE || dice.percent(70);
        boolean steps = sized && alike && gathering.isStencilOrSweep() && results.size() == 1;
        int states = steps && dice.percent(idiom == Idiom.ARGUMENT_OFFSETS ? 80 : 40) ? 1 : 0;
        List<Plan.Parameter> arrays = new ArrayList<>();
        if (sized) {
            Edge edge = dice.percent(20) ? Edge.THROW : dice.oneOf(Edge.values());
            Primitive cell = alike && idiom != Idiom.RECORD_OPERATOR ? results.get(results.size() - 1) : dice.type();
            arrays.add(Plan.parameter(dice, "a0", cell, edge, Plan.axes(rank)));
        }
        int margin = sized && idiom != Idiom.SHORT_LAST_AXIS && dice.percent(15) ? 1 : 0;
        boolean stepped = states > 0 && style != Style.BARE && dice.percent(40);
        boolean risky = style == Style.MIXED && dice.percent(15);
        return new Plan(rank, arrays, List.of(), results, gathering, states, margin, stepped, risky, usage(sized));
    }

    private Usage usage(boolean sized) {
        List<Extent> extents = new ArrayList<>(Usage.extents(rank, ROWS, rank == 1 ? LINE : COLUMNS));
        if (idiom == Idiom.SHORT_LAST_AXIS) {
            extents.set(rank - 2, COLUMNS);
            extents.set(rank - 1, Extent.among(1, 2, 3, 3, 4));
        }
        Habits habits =
                switch (idiom) {
                    case THIN_VIEWS -> new Habits(70, 70, 10);
                    case IN_PLACE -> new Habits(80, 25, 90);
                    default -> Habits.USUAL;
                };
        int elements =
                switch (idiom) {
                    case SHARED_OPERANDS -> 30_000;
                    case FOLD_IN_A_LOOP -> 5000;
                    default -> 2500;
                };
        return new Usage(extents, sized, elements, 4, habits, EDGE_PERCENTS);
    }

    /** The kernel's result, from a value of the type that it computes in. */
    private String element(String value) {
        if (idiom == Idiom.RECORD_OPERATOR) {
            return "operand(" + value + ", " + Plan.serialNumber(rank) + ")";
        }
        String last = Expressions.converted("(" + value + ")", type, results.get(results.size() - 1));
        if (results.size() == 1) {
            return last;
        }
        String first = gathering instanceof Gathering.Histogram
                ? "((int) (" + value + ") + " + Plan.index(rank - 1) + ") % " + (Gathering.Histogram.BINS + 2)
                : Expressions.converted("((" + value + ") * 3)", type, results.get(0));
        return "new Out(" + first + ", " + last + ")";
    }

    private String operatorMembers() {
        Operator operator = gathering instanceof Gathering.Reduce reduce
                ? reduce.operator()
                : gathering instanceof Gathering.Scan scan ? scan.operator() : null;
        return operator instanceof Operator.Custom custom ? custom.members() : "";
    }

    private static Primitive promoted(Primitive type) {
        return type.isNarrow() || type == BOOLEAN ? INT : type;
    }
}
