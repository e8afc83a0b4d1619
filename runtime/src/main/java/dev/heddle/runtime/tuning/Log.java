package dev.heddle.runtime.tuning;

import java.lang.System.Logger.Level;
import java.util.Locale;

/** Messages. This class is first touched when there is one, since logging is slow to start. */
final class Log {
    private static final System.Logger LOGGER = System.getLogger(Log.class.getPackageName());

    private Log() {}

    static void warning(String message) {
        LOGGER.log(Level.WARNING, message);
    }

    static void progress(String message) {
        LOGGER.log(Level.INFO, message);
    }

    static void detail(String message) {
        LOGGER.log(Level.DEBUG, message);
    }

    static String time(long nanos) {
        return String.format(Locale.ROOT, nanos < 1e6 ? "%.4f ms" : "%.2f ms", nanos / 1e6);
    }
}
