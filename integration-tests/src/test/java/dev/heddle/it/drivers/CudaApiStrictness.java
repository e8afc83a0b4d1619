package dev.heddle.it.drivers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.bytedeco.cuda.global.cudart.CUDA_ERROR_ILLEGAL_ADDRESS;
import static org.bytedeco.cuda.global.cudart.CUDA_ERROR_INVALID_CONTEXT;
import static org.bytedeco.cuda.global.cudart.CUDA_ERROR_INVALID_HANDLE;
import static org.bytedeco.cuda.global.cudart.CUDA_ERROR_INVALID_IMAGE;
import static org.bytedeco.cuda.global.cudart.CUDA_ERROR_INVALID_VALUE;
import static org.bytedeco.cuda.global.cudart.CUDA_SUCCESS;
import static org.bytedeco.cuda.global.cudart.cuCtxSetCurrent;
import static org.bytedeco.cuda.global.cudart.cuDevicePrimaryCtxRelease;
import static org.bytedeco.cuda.global.cudart.cuDevicePrimaryCtxRetain;
import static org.bytedeco.cuda.global.cudart.cuInit;
import static org.bytedeco.cuda.global.cudart.cuMemAlloc;
import static org.bytedeco.cuda.global.cudart.cuMemFree;
import static org.bytedeco.cuda.global.cudart.cuMemcpyDtoDAsync;
import static org.bytedeco.cuda.global.cudart.cuMemcpyDtoHAsync;
import static org.bytedeco.cuda.global.cudart.cuMemcpyHtoDAsync;
import static org.bytedeco.cuda.global.cudart.cuMemsetD32Async;
import static org.bytedeco.cuda.global.cudart.cuMemsetD8Async;
import static org.bytedeco.cuda.global.cudart.cuModuleLoadData;
import static org.bytedeco.cuda.global.cudart.cuStreamCreate;
import static org.bytedeco.cuda.global.cudart.cuStreamDestroy;
import static org.bytedeco.cuda.global.cudart.cuStreamSynchronize;

import dev.heddle.runtime.driver.support.NativeBytes;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.bytedeco.cuda.cudart.CUctx_st;
import org.bytedeco.cuda.cudart.CUmod_st;
import org.bytedeco.cuda.cudart.CUstream_st;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Misuse of the driver API that the runtime never commits, made through the binding itself. */
class CudaApiStrictness {
    private final CUstream_st stream = new CUstream_st();
    private final long[] memory = new long[1];

    @BeforeEach
    void open() {
        CUctx_st context = new CUctx_st();
        assertThat(List.of(
                        cuInit(0),
                        cuDevicePrimaryCtxRetain(context, 0),
                        cuCtxSetCurrent(context),
                        cuStreamCreate(stream, 0),
                        cuMemAlloc(memory, 64)))
                .containsOnly(CUDA_SUCCESS);
    }

    @AfterEach
    void close() {
        assertThat(cuDevicePrimaryCtxRelease(0)).isEqualTo(CUDA_SUCCESS);
        assertThat(cuMemAlloc(memory, 64)).isEqualTo(CUDA_ERROR_INVALID_CONTEXT);
    }

    @Test
    void needsACurrentContextOnEachThread() {
        assertThat(CompletableFuture.supplyAsync(() -> cuMemAlloc(memory, 64), task -> new Thread(task).start())
                        .join())
                .isEqualTo(CUDA_ERROR_INVALID_CONTEXT);
    }

    @Test
    void refusesBadRanges() {
        long start = memory[0];
        assertThat(cuMemsetD32Async(start + 4, 0, 15, stream)).isEqualTo(CUDA_SUCCESS);
        assertThat(List.of(
                        cuMemAlloc(new long[1], 0),
                        cuMemsetD32Async(start + 4, 0, 16, stream),
                        cuMemsetD32Async(start + 2, 0, 1, stream),
                        cuMemcpyDtoDAsync(start + 4, start, 8, stream),
                        cuMemcpyHtoDAsync(start, new NativeBytes(8).pointer(), 8, stream),
                        cuMemcpyDtoHAsync(NativeBytes.at(start), start + 32, 8, stream),
                        cuMemFree(start + 4)))
                .containsOnly(CUDA_ERROR_INVALID_VALUE);
    }

    @Test
    void refusesWhatWasFreedOrDestroyed() {
        assertThat(cuMemFree(memory[0])).isEqualTo(CUDA_SUCCESS);
        assertThat(cuMemFree(memory[0])).isEqualTo(CUDA_ERROR_INVALID_VALUE);
        assertThat(cuMemsetD8Async(memory[0], (byte) 0, 1, stream)).isEqualTo(CUDA_ERROR_INVALID_VALUE);
        assertThat(cuStreamDestroy(stream)).isEqualTo(CUDA_SUCCESS);
        assertThat(cuStreamSynchronize(stream)).isEqualTo(CUDA_ERROR_INVALID_HANDLE);
    }

    @Test
    void faultsWhereMemoryIsFreedBeforeQueuedWorkRuns() {
        assertThat(cuMemsetD8Async(memory[0], (byte) 0, 1, stream)).isEqualTo(CUDA_SUCCESS);
        assertThat(cuMemFree(memory[0])).isEqualTo(CUDA_SUCCESS);
        assertThat(cuStreamSynchronize(stream)).isEqualTo(CUDA_ERROR_ILLEGAL_ADDRESS);
    }

    @Test
    void refusesWhatIsNoModule() {
        int result = NativeBytes.of("text").lend(image -> cuModuleLoadData(new CUmod_st(), image));
        assertThat(result).isEqualTo(CUDA_ERROR_INVALID_IMAGE);
    }
}
