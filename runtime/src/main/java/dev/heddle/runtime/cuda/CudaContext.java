package dev.heddle.runtime.cuda;

import static org.bytedeco.cuda.global.cudart.CUDA_ERROR_INVALID_CONTEXT;
import static org.bytedeco.cuda.global.cudart.CUDA_ERROR_INVALID_HANDLE;
import static org.bytedeco.cuda.global.cudart.cuCtxSetCurrent;
import static org.bytedeco.cuda.global.cudart.cuDevicePrimaryCtxRelease;
import static org.bytedeco.cuda.global.cudart.cuDevicePrimaryCtxRetain;
import static org.bytedeco.cuda.global.cudart.cuMemAlloc;
import static org.bytedeco.cuda.global.cudart.cuMemFree;

import dev.heddle.runtime.driver.BinaryIndex;
import dev.heddle.runtime.driver.CommandQueue;
import dev.heddle.runtime.driver.Program;
import dev.heddle.runtime.driver.support.OwningContext;
import dev.heddle.runtime.format.CompiledKernel;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import org.bytedeco.cuda.cudart.CUctx_st;

/** The device's primary context, which other CUDA libraries in the process share. */
final class CudaContext extends OwningContext {
    private final CudaDevice device;
    private final CUctx_st context = new CUctx_st();
    private final boolean isSole;

    CudaContext(CudaDevice device, boolean isSole) {
        super(device.properties());
        this.device = device;
        this.isSole = isSole;
        setUp(() -> {
            CudaErrors.check("cuDevicePrimaryCtxRetain", cuDevicePrimaryCtxRetain(context, device.handle()));
            onClose(() -> CudaErrors.check("cuDevicePrimaryCtxRelease", cuDevicePrimaryCtxRelease(device.handle())));
            makeCurrent();
        });
    }

    @Override
    public Program load(CompiledKernel kernel) {
        return CudaProgram.load(this, device, kernel);
    }

    @Override
    public void requireCode(CompiledKernel kernel) {
        CudaProgram.usableBinary(device, kernel, BinaryIndex.ofGpu(kernel));
    }

    /** The context of a process's only GPU is nearly always current, so the most frequent calls try without setting it. */
    void enterUnlessSole() {
        requireOpen();
        if (!isSole) {
            makeCurrent();
        }
    }

    /** Makes the context current if a call was refused as it would be with none, or with another library's. */
    boolean entersAfter(int result) {
        boolean refused = result == CUDA_ERROR_INVALID_CONTEXT || result == CUDA_ERROR_INVALID_HANDLE;
        if (refused) {
            enter();
        }
        return refused;
    }

    @Override
    public Optional<Program> compile(String name, String source) {
        byte[] text =
                ("#define THREAD threadIdx.x\n#define BLOCK blockIdx.x\n" + source).getBytes(StandardCharsets.UTF_8);
        return CudaLibrary.loadCompiler()
                ? Optional.of(CudaProgram.load(
                        this, Nvrtc.compile(name, text, false, properties().architecture())))
                : Optional.empty();
    }

    @Override
    public boolean hasAddresses() {
        return true;
    }

    @Override
    public boolean hasGraphs() {
        return true;
    }

    @Override
    protected void makeCurrent() {
        CudaErrors.check("cuCtxSetCurrent", cuCtxSetCurrent(context));
    }

    @Override
    protected long allocateHandle(long bytes) {
        long[] address = new long[1];
        CudaErrors.check("cuMemAlloc", cuMemAlloc(address, bytes));
        return address[0];
    }

    @Override
    protected void freeHandle(long handle) {
        CudaErrors.check("cuMemFree", cuMemFree(handle));
    }

    @Override
    protected CommandQueue createQueue() {
        return new CudaStream(this);
    }
}
