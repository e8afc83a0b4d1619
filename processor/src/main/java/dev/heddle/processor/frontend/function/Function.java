package dev.heddle.processor.frontend.function;

import java.util.List;

/** Gives the value of its body. It uses no variable of any other function. */
public record Function(List<Local> parameters, Term body) {
    /** Whether it only takes records apart and puts them together, as accessors and most constructors do. */
    public boolean onlyRearranges() {
        return parameters.stream().noneMatch(Local::isMutable) && onlyRearranges(bare());
    }

    private static boolean onlyRearranges(Term term) {
        return term instanceof Term.Get
                || (term instanceof Term.Field field && onlyRearranges(field.struct()))
                || (term instanceof Term.Struct struct
                        && struct.parts().stream().allMatch(Function::onlyRearranges));
    }

    /** Whether it does nothing but return this field of its receiver. */
    public boolean returnsField(String name) {
        return bare() instanceof Term.Field field
                && field.struct() instanceof Term.Get
                && field.name().equals(name);
    }

    private Term bare() {
        return body instanceof Term.Statement statement ? statement.body() : body;
    }
}
