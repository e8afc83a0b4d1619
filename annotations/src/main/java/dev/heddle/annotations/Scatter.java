package dev.heddle.annotations;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Makes a kernel of a static method that returns a record of one to four {@code int} coordinates, slowest axis first, and
 * last a value for the cell that they name. A position outside the grid is dropped.
 *
 * <p>With no operator the value is stored, and colliding stores leave one of their values. With one, the result is that of
 * a plain loop over the elements in index order, {@code cell = op(cell, value)}. {@link FastMath} allows any order.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Scatter {
    /** The built-in operator, applied per component to a record. A new grid starts from its identity. */
    Op[] value() default {};

    /**
     * The name of a static {@code (T, T) -> T} method to use in place of a built-in operator. It takes the cell and then the
     * value, and need not be associative. A new grid starts from zeros.
     */
    String combine() default "";
}
