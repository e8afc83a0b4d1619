package dev.heddle.runtime.driver.support;

import dev.heddle.runtime.backend.DeviceUnavailableException;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.bytedeco.javacpp.Loader;
import org.jspecify.annotations.Nullable;

/** Loads a vendor's library and its binding at first use. */
public final class LoadOnce {
    private static final Pattern MISSING_GLIBC = Pattern.compile("version .GLIBC_([0-9.]+)' not found");

    private final Runnable load;
    private final UnaryOperator<String> explain;
    private boolean loaded;

    /** Kept, because a class that failed to initialise never gives its reason again. */
    private @Nullable LinkageError failure;

    /**
     * Loads nothing yet.
     *
     * @param load throws {@link DeviceUnavailableException} where the library is not installed
     * @param explain turns the reason for a failure to link into a message
     */
    public LoadOnce(Runnable load, UnaryOperator<String> explain) {
        this.load = load;
        this.explain = explain;
    }

    public synchronized void require() {
        if (!loaded && failure == null) {
            try {
                load.run();
                loaded = true;
            } catch (LinkageError e) {
                failure = e;
            }
        }
        if (failure != null) {
            throw new DeviceUnavailableException(explain.apply(reason(failure)), true, failure);
        }
    }

    /** JavaCPP keeps quiet when its own library does not load, and then fails at a native method. This throws the cause. */
    public static void loadJavaCpp() {
        Loader.load(Loader.class);
        Deallocations.takeOver();
    }

    private static String reason(LinkageError error) {
        if (error.getCause() instanceof ClassNotFoundException missing) {
            return missing.getMessage() + " is missing. Keep the dependencies of heddle-runtime on the class path,"
                    + " or on the module path with --add-modules ALL-MODULE-PATH";
        }
        // JavaCPP wraps the system loader's message, which names the file at fault, in one about its search path.
        Throwable telling = error;
        for (Throwable cause = error; cause != null; cause = cause.getCause()) {
            if (String.valueOf(cause.getMessage()).contains("jni")) {
                telling = cause;
            }
            Matcher glibc = MISSING_GLIBC.matcher(String.valueOf(cause.getMessage()));
            if (glibc.find()) {
                return "it needs glibc " + glibc.group(1) + " or later, and this system's is older. "
                        + cause.getMessage();
            }
        }
        return telling.getMessage() + " (" + System.getProperty("os.name") + " on " + System.getProperty("os.arch")
                + ")";
    }
}
