package dev.heddle.runtime.cuda;

import static dev.heddle.runtime.cuda.CudaErrors.check;
import static org.bytedeco.cuda.global.cudart.CUDA_ERROR_JIT_COMPILER_NOT_FOUND;
import static org.bytedeco.cuda.global.cudart.CUDA_ERROR_UNSUPPORTED_PTX_VERSION;
import static org.bytedeco.cuda.global.cudart.CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES;
import static org.bytedeco.cuda.global.cudart.CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK;
import static org.bytedeco.cuda.global.cudart.cuFuncGetAttribute;
import static org.bytedeco.cuda.global.cudart.cuModuleGetFunction;
import static org.bytedeco.cuda.global.cudart.cuModuleLoadData;
import static org.bytedeco.cuda.global.cudart.cuModuleUnload;
import static org.bytedeco.cuda.global.cudart.cuOccupancyMaxActiveBlocksPerMultiprocessor;

import dev.heddle.runtime.driver.Binary;
import dev.heddle.runtime.driver.BinaryIndex;
import dev.heddle.runtime.driver.DriverException;
import dev.heddle.runtime.driver.EntryPoint;
import dev.heddle.runtime.driver.Program;
import dev.heddle.runtime.driver.support.DriverFailures;
import dev.heddle.runtime.driver.support.NativeBytes;
import dev.heddle.runtime.format.CompiledKernel;
import java.util.List;
import java.util.Optional;
import org.bytedeco.cuda.cudart.CUfunc_st;
import org.bytedeco.cuda.cudart.CUmod_st;
import org.jspecify.annotations.Nullable;

/** A module: the best binary that the build made, or else the source compiled now. */
record CudaProgram(CudaContext context, CUmod_st module) implements Program {
    static CudaProgram load(CudaContext context, CudaDevice device, CompiledKernel kernel) {
        BinaryIndex index = BinaryIndex.ofGpu(kernel);
        Optional<Binary> binary = usableBinary(device, kernel, index);
        if (binary.isPresent()) {
            try {
                return load(context, index.read(binary.get()));
            } catch (DriverException e) {
                // A container may have the driver without its compiler of PTX.
                if (e.code() != CUDA_ERROR_UNSUPPORTED_PTX_VERSION && e.code() != CUDA_ERROR_JIT_COMPILER_NOT_FOUND) {
                    throw e;
                }
                requireCompiler(device, kernel, index, e);
            }
        }
        return load(context, Nvrtc.compile(kernel, device.properties().architecture()));
    }

    /**
     * The binary to load, or none if NVRTC has to make one. A driver runs the cubins of a later toolkit, but cannot read
     * its PTX.
     *
     * @throws IllegalStateException if there is no NVRTC either
     */
    static Optional<Binary> usableBinary(CudaDevice device, CompiledKernel kernel, BinaryIndex index) {
        Optional<Binary> best = CudaBinaries.best(index.binaries(), device.capability());
        Optional<IllegalStateException> tooNew = best.filter(binary -> binary.kind() == Binary.Kind.PTX)
                .map(ptx -> CudaVersion.ofPtx(index.read(ptx)))
                .filter(needed -> needed.code() > device.driver().code())
                .map(needed -> new IllegalStateException(device.driver().shortfall(needed, "the kernel's PTX")));
        if (best.isPresent() && tooNew.isEmpty()) {
            return best;
        }
        requireCompiler(device, kernel, index, tooNew.orElse(null));
        return Optional.empty();
    }

    private static void requireCompiler(
            CudaDevice device, CompiledKernel kernel, BinaryIndex index, @Nullable Throwable refusal) {
        if (!CudaLibrary.loadCompiler()) {
            List<Binary> built = index.binaries().stream()
                    .filter(binary -> binary.kind() != Binary.Kind.HSACO)
                    .toList();
            throw DriverFailures.noBinary(kernel, device.properties(), built, "NVRTC 12", refusal);
        }
    }

    static CudaProgram load(CudaContext context, byte[] image) {
        CUmod_st module = new CUmod_st();
        context.enter();
        check("cuModuleLoadData", NativeBytes.terminated(image).lend(bytes -> cuModuleLoadData(module, bytes)));
        context.onClose(() -> check("cuModuleUnload", cuModuleUnload(module)));
        return new CudaProgram(context, module);
    }

    @Override
    public EntryPoint entryPoint(String function) {
        CUfunc_st handle = new CUfunc_st();
        int[] threads = new int[1];
        context.enter();
        check("cuModuleGetFunction of " + function, cuModuleGetFunction(handle, module, function));
        check("cuFuncGetAttribute", cuFuncGetAttribute(threads, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, handle));
        int[] local = new int[1];
        check("cuFuncGetAttribute", cuFuncGetAttribute(local, CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, handle));
        return new Function(context, handle, threads[0], local[0]);
    }

    record Function(CudaContext context, CUfunc_st handle, int maxThreadsPerBlock, int localBytes)
            implements EntryPoint {
        @Override
        public int residentBlocks(int threadsPerBlock) {
            int[] blocks = new int[1];
            context.enter();
            check(
                    "cuOccupancyMaxActiveBlocksPerMultiprocessor",
                    cuOccupancyMaxActiveBlocksPerMultiprocessor(blocks, handle, threadsPerBlock, 0));
            return blocks[0];
        }
    }
}
