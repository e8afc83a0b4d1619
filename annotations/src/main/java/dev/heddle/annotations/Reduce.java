package dev.heddle.annotations;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Makes a kernel of a static method: its elements are folded into one value, or into a grid over the indices that
 * {@link #along} leaves. Axes are folded last first, each by a pairwise tree that depends only on its extent.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Reduce {
    /** The built-in operator, applied per component to a record. Give one, or else {@link #combine}. */
    Op[] value() default {};

    /** The names of the indices to fold; all of them unless given. */
    String[] along() default {};

    /** The name of a static, associative {@code (T, T) -> T} method to use in place of a built-in operator. */
    String combine() default "";

    /** The name of the static final field or no-argument method that gives the identity of {@link #combine}. */
    String identity() default "";
}
