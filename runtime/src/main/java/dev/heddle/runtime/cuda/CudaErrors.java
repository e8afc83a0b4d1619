package dev.heddle.runtime.cuda;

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
            throw new DriverException(call, result, error, result == CUDA_ERROR_OUT_OF_MEMORY);
        }
    }
}
