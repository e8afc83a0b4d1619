package dev.heddle.annotations;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Makes a kernel of a static method: a stencil whose elements run one after the other along one index, and side by side
 * along the rest. Each gets the result of the one before in its {@link Carry} parameter. Arrays show their old values.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Sweep {
    /** The name of the index to sweep along; the last unless given. */
    String along() default "";

    /** Whether each line starts at its greatest index. */
    boolean reverse() default false;
}
