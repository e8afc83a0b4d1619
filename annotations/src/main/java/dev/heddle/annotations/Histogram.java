package dev.heddle.annotations;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Makes a kernel of a static method: its elements are merged into a 1-D grid of bins. A method that returns {@code int}
 * names a bin, which counts it. One that returns a record gives the bin and then a value for the operator, which must
 * be commutative. A bin outside the grid contributes nothing.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Histogram {
    /** The built-in operator, applied per component to a record; {@code SUM} unless this or {@link #combine} is given. */
    Op[] value() default {};

    /** The name of a static, associative {@code (T, T) -> T} method to use in place of a built-in operator. */
    String combine() default "";

    /** The name of the static final field or no-argument method that gives the identity of {@link #combine}. */
    String identity() default "";
}
