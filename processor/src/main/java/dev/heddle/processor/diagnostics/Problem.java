package dev.heddle.processor.diagnostics;

/** A message with its blanks filled. */
public record Problem(Message message, String text) {
    /** As javac prints it. */
    public String tagged() {
        return "[heddle:" + message.code() + "] " + text;
    }
}
