package dev.heddle.runtime.driver.support;

import dev.heddle.runtime.backend.DeviceUnavailableException;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Loads a vendor's library and its binding at first use. */
public final class LoadOnce {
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
        }
        return telling.getMessage() + " (" + System.getProperty("os.name") + " on " + System.getProperty("os.arch")
                + ")";
    }
}
