package dev.heddle.annotations;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Says what a read outside an array parameter gives, at any distance. A direct call of the method ignores it. */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.PARAMETER)
public @interface Boundary {
    /** One rule for all axes, or one per axis. */
    Edge[] value() default Edge.THROW;

    /** The rule of the high side where that differs, for all axes or for each. {@link Edge#WRAP} must be on both sides. */
    Edge[] upper() default {};

    /**
     * What {@link Edge#CONSTANT} gives, and what {@link Edge#REFLECT_ODD} mirrors about. It must lie within the element type of
     * the array, which for {@code byte} and {@code short} includes the unsigned range. A {@code long} constant keeps its exact
     * value.
     */
    double fill() default 0;
}
