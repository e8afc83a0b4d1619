package dev.heddle.processor.frontend.inline;

import dev.heddle.processor.frontend.function.Limits;
import dev.heddle.processor.frontend.function.Program;
import dev.heddle.processor.frontend.function.Reference;
import dev.heddle.processor.frontend.function.Site;
import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Var;
import java.util.List;
import java.util.Optional;

/** Starts the lowerings of one program, which share the values of its constants. */
public final class Inliner {
    final Program program;
    final Constants constants = new Constants(this);

    public Inliner(Program program) {
        this.program = program;
    }

    /** {@code root} is the declaration that exceeded limits are reported on. */
    public Lowering start(Site root) {
        return new Lowering(this, root, Limits.LOCAL_ARRAY_CELLS);
    }

    /** The body of a method of primitives, for these variables as its arguments. Empty if it is refused. */
    public Optional<Body> body(Reference method, List<Var> parameters) {
        Site site = new Site(method.describe(), 1, null);
        Lowering lowering = start(site);
        return lowering.body(() -> lowering.call(
                method, parameters.stream().<Value>map(Value.Scalar::new).toList(), site));
    }
}
