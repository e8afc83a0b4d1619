package dev.heddle.annotations;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Makes a kernel of a static method: its elements become running totals along one index. */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Scan {
    /** The built-in operator, applied per component to a record. Give one, or else {@link #combine}. */
    Op[] value() default {};

    /** The name of the index to scan along; the last unless given. */
    String along() default "";

    /** Whether each total leaves out its own element, so that the first is the identity. */
    boolean exclusive() default false;

    /** The name of a static, associative {@code (T, T) -> T} method to use in place of a built-in operator. */
    String combine() default "";

    /** The name of the static final field or no-argument method that gives the identity of {@link #combine}. */
    String identity() default "";
}
