package dev.heddle.runtime.cuda;

import static org.bytedeco.cuda.global.cudart.CUDA_ERROR_LAUNCH_TIMEOUT;
import static org.bytedeco.cuda.global.cudart.CUDA_ERROR_OUT_OF_MEMORY;
import static org.bytedeco.cuda.global.cudart.CUDA_SUCCESS;
import static org.bytedeco.cuda.global.cudart.cuGetErrorName;

import dev.heddle.runtime.driver.DriverException;
import org.bytedeco.javacpp.BytePointer;

/** Turns the driver's return codes into exceptions. */
final class CudaErrors {
    private CudaErrors() {}

    static void check(String call, int result) {
        if (result != CUDA_SUCCESS) {
            BytePointer name = new BytePointer();
            String error = cuGetErrorName(result, name) == CUDA_SUCCESS ? name.getString() : "an unknown code";
            if (result == CUDA_ERROR_LAUNCH_TIMEOUT) {
                error += ". The GPU's watchdog has ended a launch, and CUDA works again only in a new process."
                        + " Give each element less to do in one call, or use a GPU that drives no display.";
            }
            throw new DriverException(call, result, error, result == CUDA_ERROR_OUT_OF_MEMORY);
        }
    }
}
