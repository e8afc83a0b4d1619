package dev.heddle.processor.frontend.function;

import java.util.List;

/**
 * A method, constructor or constant as kernels see it. A constant's function is its initialiser.
 *
 * @param path of its file below a source root, such as {@code demo/Heat.java}
 * @param position its place in its class, which orders the initialisers
 * @param refusals what in it is outside the language. They are errors once a kernel uses it.
 * @param hash changes with the code, and not with its lines or the names of its variables
 */
public record Member(
        Reference reference,
        String path,
        int position,
        Function function,
        List<Refusal> refusals,
        ArrayUse arrays,
        String hash) {
    /**
     * What a method does with the arrays that it is given, by the positions of its Java parameters.
     *
     * @param read those that it neither changes nor keeps
     * @param returned those among them that its result may be, or be a row of
     */
    public record ArrayUse(List<Integer> read, List<Integer> returned) {
        public static final ArrayUse NONE = new ArrayUse(List.of(), List.of());
    }

    public Member refusedBy(Refusal refusal) {
        return new Member(reference, path, position, function, List.of(refusal), arrays, hash);
    }
}
