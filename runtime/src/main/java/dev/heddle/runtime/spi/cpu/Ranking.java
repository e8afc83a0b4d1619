package dev.heddle.runtime.spi.cpu;

/**
 * Says that an operator returns one of its operands whole: the one with the greater, or the lesser, key. Where no key is
 * NaN, any tree of it then gives an element with the best key.
 *
 * @param key the component that is compared, an int, long, float or double
 */
public record Ranking(int key, boolean greatestWins, Ties ties) {
    /** Which of two operands with equal keys the operator returns. */
    public enum Ties {
        EARLIER,
        LATER,
        UNKNOWN
    }
}
