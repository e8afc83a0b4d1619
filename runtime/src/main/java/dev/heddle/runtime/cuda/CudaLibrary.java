package dev.heddle.runtime.cuda;

import dev.heddle.runtime.backend.DeviceUnavailableException;
import dev.heddle.runtime.driver.support.NativeLibraries;
import java.util.List;
import org.bytedeco.cuda.global.cudart;
import org.bytedeco.javacpp.Loader;
import org.jspecify.annotations.Nullable;

/** Loads the NVIDIA driver and the binding, or says what is missing. */
final class CudaLibrary {
    private static final String DRIVER = NativeLibraries.WINDOWS ? "nvcuda.dll" : "libcuda.so.1";
    private static final String RUNTIME = NativeLibraries.WINDOWS ? "cudart64_12.dll" : "libcudart.so.12";

    private static boolean loaded;

    /** Kept, because a class that failed to initialise never gives its reason again. */
    private static @Nullable LinkageError failure;

    private CudaLibrary() {}

    static synchronized void load() {
        if (!loaded && failure == null) {
            String driver = NativeLibraries.find(List.of(DRIVER), List.of())
                    .orElseThrow(() -> new DeviceUnavailableException(
                            "No NVIDIA driver is installed: " + DRIVER + " was not found", false, null));
            try {
                Loader.loadGlobal(driver);
                Loader.load(cudart.class);
                loaded = true;
            } catch (LinkageError e) {
                failure = e;
            }
        }
        if (failure != null) {
            throw new DeviceUnavailableException(explain(failure), true, failure);
        }
    }

    private static String explain(LinkageError error) {
        String reason = NativeLibraries.reason(error);
        // Linux names the library that is missing; Windows only says that one is.
        if (reason.contains(RUNTIME) || reason.contains("dependent libraries")) {
            return "The NVIDIA driver is installed, but its Java binding needs " + RUNTIME
                    + ". Build with the compile goal of heddle-maven-plugin, which packages it,"
                    + " or put a CUDA 12 toolkit on the library path";
        }
        return "The NVIDIA driver or its Java binding cannot be loaded on " + Loader.getPlatform() + ": " + reason;
    }
}
