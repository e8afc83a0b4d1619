package dev.heddle.processor.frontend;

import com.sun.source.util.TreePath;
import dev.heddle.processor.diagnostics.Message;
import dev.heddle.processor.diagnostics.Problem;
import java.util.Locale;
import java.util.Optional;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import org.jspecify.annotations.Nullable;

/** Ends the lowering of one expression or statement. Lowering resumes after it, so that one run finds all errors. */
final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** An error, and the tree that gets its caret. */
    record Placed(TreePath place, Problem problem) {}

    private final transient @Nullable Placed error;

    private Refusal(@Nullable Placed error) {
        super(null, null, false, false);
        this.error = error;
    }

    static Refusal at(TreePath place, Message message, Object... arguments) {
        return at(place, message.with(arguments));
    }

    static Refusal at(TreePath place, Problem problem) {
        return new Refusal(new Placed(place, problem));
    }

    /** For what follows from an earlier refusal, and for erroneous code, which is left to javac. */
    static Refusal silent() {
        return new Refusal(null);
    }

    /** Refuses a value of a type that is outside the language. */
    static Refusal ofType(TreePath place, TypeMirror type) {
        if (type.getKind() == TypeKind.ARRAY) {
            return ofType(place, ((ArrayType) type).getComponentType());
        } else if (type.getKind() == TypeKind.ERROR) {
            return silent();
        } else if (type.getKind() == TypeKind.NULL) {
            return at(place, Message.CONSTRUCT, "null");
        }
        String name = type.toString();
        if (name.equals("java.lang.String")) {
            return at(place, Message.STRING);
        }
        boolean box = name.matches("java\\.lang\\.(Boolean|Byte|Short|Character|Integer|Long|Float|Double)");
        return at(place, box ? Message.BOXING : Message.OBJECT, name);
    }

    /** Refuses a kind of syntax. */
    static Refusal ofSyntax(TreePath place) {
        return switch (place.getLeaf().getKind()) {
            case LAMBDA_EXPRESSION, MEMBER_REFERENCE -> at(place, Message.LAMBDA);
            case THROW, TRY, ASSERT -> at(place, Message.EXCEPTION);
            case INSTANCE_OF -> at(place, Message.CONSTRUCT, "instanceof");
            case ERRONEOUS -> silent();
            default ->
                at(
                        place,
                        Message.CONSTRUCT,
                        place.getLeaf()
                                .getKind()
                                .name()
                                .toLowerCase(Locale.ROOT)
                                .replace('_', ' '));
        };
    }

    Optional<Placed> error() {
        return Optional.ofNullable(error);
    }
}
