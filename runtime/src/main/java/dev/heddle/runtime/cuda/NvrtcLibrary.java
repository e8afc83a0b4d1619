package dev.heddle.runtime.cuda;

import org.bytedeco.cuda.global.nvrtc;
import org.bytedeco.javacpp.Loader;

/** Loads NVRTC from a CUDA 12 toolkit, the library path, or {@code org.bytedeco:cuda-redist} on the class path. */
final class NvrtcLibrary {
    private NvrtcLibrary() {}

    /** Returns whether it is there. */
    static boolean load() {
        try {
            Loader.load(nvrtc.class);
            return true;
        } catch (LinkageError absent) {
            return false;
        }
    }
}
