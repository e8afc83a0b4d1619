package dev.heddle.runtime.opencl;

import dev.heddle.runtime.backend.DeviceUnavailableException;
import dev.heddle.runtime.driver.support.ForeignFunction;
import dev.heddle.runtime.driver.support.NativeLibraries;
import java.io.File;
import java.util.List;
import org.bytedeco.javacpp.Loader;
import org.bytedeco.opencl.global.OpenCL;
import org.jspecify.annotations.Nullable;

/** Loads the binding, which brings the loader that finds the installed platforms. */
final class OpenClLibrary {
    private static final String VENDORS = "/etc/OpenCL/vendors";

    private static boolean loaded;

    /** Kept, because a class that failed to initialise never gives its reason again. */
    private static @Nullable LinkageError failure;

    private OpenClLibrary() {}

    static synchronized void load() {
        if (!loaded && failure == null) {
            if (!platformRegistered()) {
                throw new DeviceUnavailableException("No OpenCL platform is installed", false, null);
            }
            try {
                Loader.load(OpenCL.class);
                ForeignFunction.loadLibffi();
                loaded = true;
            } catch (LinkageError e) {
                failure = e;
            }
        }
        if (failure != null) {
            throw new DeviceUnavailableException(
                    "The Java binding of OpenCL cannot be loaded on " + Loader.getPlatform() + ": "
                            + NativeLibraries.reason(failure),
                    true,
                    failure);
        }
    }

    private static boolean platformRegistered() {
        if (NativeLibraries.WINDOWS) {
            return NativeLibraries.find(List.of("OpenCL.dll"), List.of()).isPresent();
        }
        String[] registered = new File(System.getenv().getOrDefault("OCL_ICD_VENDORS", VENDORS)).list();
        return System.getenv("OCL_ICD_FILENAMES") != null || (registered != null && registered.length > 0);
    }
}
