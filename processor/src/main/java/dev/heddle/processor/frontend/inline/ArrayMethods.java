package dev.heddle.processor.frontend.inline;

import dev.heddle.processor.frontend.function.Reference;
import dev.heddle.processor.frontend.function.Site;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Exprs;
import dev.heddle.processor.ir.Failure;
import java.util.List;

/** {@code Arrays.fill}, {@code Arrays.sort} and {@code System.arraycopy}, which write to a local array. */
final class ArrayMethods {
    private static final Const ZERO = Const.of(0);

    private final Lowering lowering;
    private final Emitter out;
    private final Subscripts cells;
    private final Reference method;
    private final Site site;

    ArrayMethods(Lowering lowering, Reference method, Site site) {
        this.lowering = lowering;
        this.method = method;
        this.site = site;
        out = lowering.out;
        cells = new Subscripts(lowering);
    }

    void lower(List<Value> given) {
        List<Value> arguments =
                given.stream().map(value -> value.map(out::share)).toList();
        if (method.name().equals("arraycopy")) {
            copy(
                    arguments.get(0).view(),
                    arguments.get(1).scalar(),
                    Subscripts.writable(arguments.get(2).view(), site),
                    arguments.get(3).scalar(),
                    arguments.get(4).scalar());
            return;
        }
        Value.View array = Subscripts.writable(arguments.get(0).view(), site);
        Expr from = arguments.size() > 2 ? arguments.get(1).scalar() : ZERO;
        Expr to = arguments.size() > 2 ? arguments.get(2).scalar() : array.length();
        out.check(Exprs.atMost(from, to), lowering.failure(Failure.Kind.ILLEGAL_ARGUMENT, method.describe(), site));
        out.check(Exprs.and(Exprs.atLeast(from, ZERO), Exprs.atMost(to, array.length())), cells.failure(array, site));
        if (method.name().equals("sort")) {
            new Sorting(lowering, array, site).sort(from, to);
        } else {
            Value value = arguments.get(arguments.size() - 1);
            out.count("fill", from, to, position -> cells.write(array.at(position), value, site));
        }
    }

    private void copy(Value.View source, Expr from, Value.View target, Expr to, Expr count) {
        checkRange(source, from, count);
        checkRange(target, to, count);
        // Within one array, a copy upwards starts at the top.
        Expr backwards = source.arrays().equals(target.arrays()) ? out.share(Exprs.less(from, to)) : Const.FALSE;
        out.count("copy", ZERO, count, turn -> {
            Expr offset =
                    out.share(Exprs.select(backwards, Exprs.subtract(Exprs.subtract(count, Const.of(1)), turn), turn));
            Value value = cells.read(source.at(Exprs.add(from, offset)), site);
            cells.write(target.at(Exprs.add(to, offset)), value, site);
        });
    }

    private void checkRange(Value.View array, Expr start, Expr count) {
        Expr positive = Exprs.and(Exprs.atLeast(start, ZERO), Exprs.atLeast(count, ZERO));
        Expr fits = Exprs.atMost(start, Exprs.subtract(array.length(), count));
        out.check(Exprs.and(positive, fits), cells.failure(array, site));
    }
}
