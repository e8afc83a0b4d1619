package dev.heddle.runtime.opencl;

import dev.heddle.runtime.backend.DeviceUnavailableException;
import dev.heddle.runtime.driver.support.ForeignFunction;
import dev.heddle.runtime.driver.support.LoadOnce;
import dev.heddle.runtime.driver.support.NativeLibraries;
import java.io.File;
import java.util.List;
import org.bytedeco.javacpp.Loader;
import org.bytedeco.opencl.global.OpenCL;

/** Loads the binding, which brings the loader that finds the installed platforms. */
final class OpenClLibrary {
    private static final String VENDORS = "/etc/OpenCL/vendors";
    private static final LoadOnce BINDING =
            new LoadOnce(OpenClLibrary::link, reason -> "The Java binding of OpenCL cannot be loaded: " + reason);

    private OpenClLibrary() {}

    static void load() {
        BINDING.require();
    }

    private static void link() {
        if (!platformRegistered()) {
            throw new DeviceUnavailableException("No OpenCL platform is installed", false, null);
        }
        LoadOnce.loadJavaCpp();
        Loader.load(OpenCL.class);
        ForeignFunction.loadLibffi();
    }

    private static boolean platformRegistered() {
        if (NativeLibraries.WINDOWS) {
            return NativeLibraries.find(List.of("OpenCL.dll"), List.of()).isPresent();
        }
        String[] registered = new File(System.getenv().getOrDefault("OCL_ICD_VENDORS", VENDORS)).list();
        return System.getenv("OCL_ICD_FILENAMES") != null || (registered != null && registered.length > 0);
    }
}
