package dev.heddle.runtime.hip;

import static dev.heddle.runtime.hip.HipConstants.HIP_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES;
import static dev.heddle.runtime.hip.HipConstants.HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK;
import static dev.heddle.runtime.hip.HipFunction.hipFree;
import static dev.heddle.runtime.hip.HipFunction.hipFuncGetAttribute;
import static dev.heddle.runtime.hip.HipFunction.hipMalloc;
import static dev.heddle.runtime.hip.HipFunction.hipModuleGetFunction;
import static dev.heddle.runtime.hip.HipFunction.hipModuleLoadData;
import static dev.heddle.runtime.hip.HipFunction.hipModuleOccupancyMaxActiveBlocksPerMultiprocessor;
import static dev.heddle.runtime.hip.HipFunction.hipModuleUnload;
import static dev.heddle.runtime.hip.HipFunction.hipSetDevice;

import dev.heddle.runtime.driver.Binary;
import dev.heddle.runtime.driver.BinaryIndex;
import dev.heddle.runtime.driver.CommandQueue;
import dev.heddle.runtime.driver.DeviceProperties;
import dev.heddle.runtime.driver.EntryPoint;
import dev.heddle.runtime.driver.Program;
import dev.heddle.runtime.driver.support.DriverFailures;
import dev.heddle.runtime.driver.support.NativeBytes;
import dev.heddle.runtime.driver.support.OwningContext;
import dev.heddle.runtime.format.CompiledKernel;
import java.nio.charset.StandardCharsets;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.CopyOnWriteArrayList;

/** One AMD GPU. */
final class HipContext extends OwningContext {
    private static final String PLACES =
            "#define THREAD __builtin_amdgcn_workitem_id_x()\n#define BLOCK __builtin_amdgcn_workgroup_id_x()\n";

    private final int ordinal;

    /** A process's only GPU is the current one of every thread. */
    private final boolean isSole;

    /** Those that no thread is using. */
    private final Deque<HipCaller> callers = new ConcurrentLinkedDeque<>();

    /** The runtime may go on reading a module's image for as long as it is loaded. */
    private final List<NativeBytes> images = new CopyOnWriteArrayList<>();

    HipContext(int ordinal, DeviceProperties properties, boolean isSole) {
        super(properties);
        this.ordinal = ordinal;
        this.isSole = isSole;
        setUp(() -> call(hipSetDevice, ordinal));
    }

    @Override
    public Program load(CompiledKernel kernel) {
        return load(codeObject(kernel));
    }

    @Override
    public Optional<Program> compile(String name, String source) {
        byte[] text = (PLACES + source).getBytes(StandardCharsets.UTF_8);
        return Hiprtc.find(new HipCaller())
                .map(compiler -> load(compiler.compile(name, text, properties().architecture())));
    }

    private Program load(byte[] codeObject) {
        NativeBytes image = NativeBytes.terminated(codeObject);
        images.add(image);
        long module = own(hipModuleUnload, hipModuleLoadData, image.address());
        return function -> {
            enter();
            long handle = NativeBytes.of(function).lend(name -> get(hipModuleGetFunction, module, name.address()));
            return new Function(
                    this,
                    handle,
                    (int) get(hipFuncGetAttribute, HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, handle),
                    (int) get(hipFuncGetAttribute, HIP_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, handle));
        };
    }

    @Override
    public void requireCode(CompiledKernel kernel) {
        BinaryIndex index = BinaryIndex.ofGpu(kernel);
        if (ownBinary(index).isEmpty()) {
            compiler(kernel, index);
        }
    }

    private byte[] codeObject(CompiledKernel kernel) {
        BinaryIndex index = BinaryIndex.ofGpu(kernel);
        return ownBinary(index)
                .map(index::read)
                .orElseGet(() ->
                        compiler(kernel, index).compile(kernel, properties().architecture()));
    }

    /** A code object runs only on the architecture that it was built for. */
    private Optional<Binary> ownBinary(BinaryIndex index) {
        return index.binaries().stream()
                .filter(binary -> binary.architecture().equals(properties().architecture()))
                .findFirst();
    }

    private Hiprtc compiler(CompiledKernel kernel, BinaryIndex index) {
        List<Binary> built = index.binaries().stream()
                .filter(binary -> binary.kind() == Binary.Kind.HSACO)
                .toList();
        return Hiprtc.find(new HipCaller())
                .filter(compiler -> compiler.suits(kernel))
                .orElseThrow(() ->
                        DriverFailures.noBinary(kernel, properties(), built, "hiprtc of ROCm 6.2 or later", null));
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
        if (!isSole) {
            call(hipSetDevice, ordinal);
        }
    }

    @Override
    protected long allocateHandle(long bytes) {
        return get(hipMalloc, bytes);
    }

    @Override
    protected void freeHandle(long handle) {
        call(hipFree, handle);
    }

    @Override
    protected CommandQueue createQueue() {
        return new HipStream(this);
    }

    /** Makes something that is released on close. */
    long own(HipFunction release, HipFunction create, long... arguments) {
        enter();
        long handle = get(create, arguments);
        onClose(() -> call(release, handle));
        return handle;
    }

    void call(HipFunction function, long... arguments) {
        HipCaller hip = idleCaller();
        hip.check(function, arguments);
        callers.push(hip);
    }

    private long get(HipFunction function, long... arguments) {
        HipCaller hip = idleCaller();
        long result = hip.get(function, arguments);
        callers.push(hip);
        return result;
    }

    private HipCaller idleCaller() {
        return Objects.requireNonNullElseGet(callers.poll(), HipCaller::new);
    }

    record Function(HipContext context, long handle, int maxThreadsPerBlock, int localBytes) implements EntryPoint {
        @Override
        public int residentBlocks(int threadsPerBlock) {
            context.enter();
            return (int) context.get(hipModuleOccupancyMaxActiveBlocksPerMultiprocessor, handle, threadsPerBlock, 0);
        }
    }
}
