package dev.heddle.runtime.backend;

import java.util.Locale;

/** Reads system properties. A bad value gets an {@link IllegalArgumentException} that names it. */
public final class Settings {
    private Settings() {}

    /** A bare {@code -Dname} is true. */
    public static boolean flag(String name, boolean otherwise) {
        String text = System.getProperty(name, Boolean.toString(otherwise)).strip();
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "", "true" -> true;
            case "false" -> false;
            default -> throw new IllegalArgumentException(name + " is '" + text + "', not true or false");
        };
    }

    public static int number(String name, int otherwise, int least, int most) {
        String text = System.getProperty(name);
        return text == null ? otherwise : parse(name, text, least, most);
    }

    /** For a number that is a part of a property's value. */
    public static int parse(String name, String text, int least, int most) {
        long value = text.strip().matches("[0-9]{1,10}") ? Long.parseLong(text.strip()) : Long.MIN_VALUE;
        if (value < least || value > most) {
            throw new IllegalArgumentException(
                    name + " is '" + text + "', not a whole number from " + least + " to " + most);
        }
        return (int) value;
    }
}
