package dev.heddle.runtime.cuda;

import dev.heddle.runtime.backend.DeviceUnavailableException;
import dev.heddle.runtime.driver.support.CType;
import dev.heddle.runtime.driver.support.ForeignCaller;
import dev.heddle.runtime.driver.support.ForeignFunction;
import dev.heddle.runtime.driver.support.LoadOnce;
import dev.heddle.runtime.driver.support.NativeBytes;
import dev.heddle.runtime.driver.support.NativeLibraries;
import java.util.List;
import org.bytedeco.cuda.global.cudart;
import org.bytedeco.cuda.global.nvrtc;
import org.bytedeco.javacpp.Loader;

/** Loads the NVIDIA driver, its binding and its compiler, or says what is missing. */
final class CudaLibrary {
    private static final String DRIVER = NativeLibraries.WINDOWS ? "nvcuda.dll" : "libcuda.so.1";
    private static final String RUNTIME = NativeLibraries.WINDOWS ? "cudart64_12.dll" : "libcudart.so.12";
    private static final LoadOnce BINDING = new LoadOnce(CudaLibrary::link, CudaLibrary::explain);

    private CudaLibrary() {}

    static void load() {
        BINDING.require();
    }

    /**
     * Loads NVRTC from {@code org.bytedeco:cuda-redist} on the class path, a CUDA 12 toolkit or the library path, and
     * returns whether it is there.
     */
    static boolean loadCompiler() {
        try {
            Loader.load(nvrtc.class);
            return true;
        } catch (LinkageError absent) {
            return false;
        }
    }

    private static void link() {
        String driver = NativeLibraries.find(List.of(DRIVER), List.of())
                .orElseThrow(() -> new DeviceUnavailableException(
                        "No NVIDIA driver is installed: " + DRIVER + " was not found", false, null));
        LoadOnce.loadJavaCpp();
        Loader.loadGlobal(driver);
        // Windows resolves all of the binding's imports as it loads, and Linux each at its first call unless told
        // otherwise.
        if (NativeLibraries.WINDOWS
                || !System.getenv().getOrDefault("LD_BIND_NOW", "").isEmpty()) {
            requireEveryImport();
        }
        Loader.load(cudart.class);
    }

    /** Asks the driver for its version without the binding. */
    private static void requireEveryImport() {
        ForeignFunction.find("cuDriverGetVersion", CType.INT, List.of(CType.POINTER))
                .ifPresent(function -> {
                    NativeBytes version = new NativeBytes(Integer.BYTES);
                    if ((int) new ForeignCaller().call(function, version.address()) == 0) {
                        new CudaVersion(version.buffer().getInt(0))
                                .require(CudaVersion.OF_BINDING, "its Java binding on this system");
                    }
                });
    }

    private static String explain(String reason) {
        // Linux names the library that is missing; Windows only says that one is.
        if (reason.contains(RUNTIME) || reason.contains("dependent libraries")) {
            return "The NVIDIA driver is installed, but its Java binding needs " + RUNTIME
                    + ". Build with heddle-maven-plugin or the Gradle plugin, which package it,"
                    + " or put a CUDA 12 toolkit on the library path";
        }
        return "The NVIDIA driver or its Java binding cannot be loaded: " + reason;
    }
}
