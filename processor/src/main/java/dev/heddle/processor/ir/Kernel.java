package dev.heddle.processor.ir;

import java.util.List;

/**
 * One annotated method with its helpers inlined and its records broken into scalars.
 *
 * @param name as users know it, such as {@code Heat.diffuse}
 * @param indices slowest axis first
 * @param scalars the other primitive parameters and the primitives of record parameters, in order
 */
public record Kernel(
        String name,
        List<Var> indices,
        List<Var> scalars,
        List<Array.Parameter> arrays,
        Body body,
        Gathering gathering,
        boolean fastMath) {

    /** Whether the elements may be combined in any order, and not only by the promised tree. */
    public boolean combinesInAnyOrder() {
        return gathering instanceof Gathering.Combining combining
                && (combining.operator().isExact()
                        || (fastMath && combining.operator().builtIn() != null));
    }

    public Kernel withBody(Body newBody) {
        return new Kernel(name, indices, scalars, arrays, newBody, gathering, fastMath);
    }

    public Kernel withGathering(Gathering newGathering) {
        return new Kernel(name, indices, scalars, arrays, body, newGathering, fastMath);
    }
}
