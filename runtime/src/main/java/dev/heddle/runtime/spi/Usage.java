package dev.heddle.runtime.spi;

/** The calls that are at work on one grid and its views. {@link Claims} guards it. */
final class Usage {
    int readers;
    boolean written;
}
