package dev.heddle.runtime.driver.clang;

/** How a compiler ended, and all that it printed. */
public record Outcome(boolean succeeded, String log) {}
