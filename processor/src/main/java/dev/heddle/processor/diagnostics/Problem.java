package dev.heddle.processor.diagnostics;

/** A message with its blanks filled. */
public record Problem(Message message, String text) {
    /** The same problem, told at a call of the code that has it. */
    public Problem within(String callee, String file, int line) {
        return new Problem(message, "In " + callee + ", at " + file + ":" + line + ": " + text);
    }

    /** As javac prints it. */
    public String tagged() {
        return "[heddle:" + message.code() + "] " + text;
    }
}
