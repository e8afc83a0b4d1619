package dev.heddle.annotations;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Lets a {@link Stencil} return an array of primitives. Its output then has one more axis than its index space. */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Components {
    /** The length of the array. */
    int value();

    /** Whether that axis is the output's last, as for interleaved pixels, and not its first. */
    boolean last() default false;
}
