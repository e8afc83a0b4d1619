package dev.heddle.runtime.hip;

import static dev.heddle.runtime.hip.HipFunction.hipGraphAddKernelNode;
import static dev.heddle.runtime.hip.HipFunction.hipGraphCreate;
import static dev.heddle.runtime.hip.HipFunction.hipGraphDestroy;
import static dev.heddle.runtime.hip.HipFunction.hipGraphExecDestroy;
import static dev.heddle.runtime.hip.HipFunction.hipGraphExecKernelNodeSetParams;
import static dev.heddle.runtime.hip.HipFunction.hipGraphInstantiate;
import static dev.heddle.runtime.hip.HipFunction.hipGraphLaunch;

import dev.heddle.runtime.driver.Dim3;
import dev.heddle.runtime.driver.KernelLaunch;
import dev.heddle.runtime.driver.support.NativeBytes;
import dev.heddle.runtime.driver.support.OwnedGraph;
import dev.heddle.runtime.driver.support.PackedArguments;
import java.util.ArrayList;
import java.util.List;

/** A line of kernel nodes for one stream. */
final class HipGraph extends OwnedGraph {
    private final HipContext context;
    private final long stream;
    private final HipCaller hip;
    private final PackedArguments packed;
    private final List<Long> nodes = new ArrayList<>();
    private final NativeBytes parameters = new NativeBytes(HipNodeField.STRUCT_BYTES);
    private final NativeBytes before = new NativeBytes(Long.BYTES);
    private long executable;

    HipGraph(HipContext context, long stream, HipCaller hip, PackedArguments packed) {
        super(context);
        this.context = context;
        this.stream = stream;
        this.hip = hip;
        this.packed = packed;
    }

    @Override
    protected void build(List<KernelLaunch> launches) {
        long graph = hip.get(hipGraphCreate, 0);
        onDestroy(() -> hip.check(hipGraphDestroy, graph));
        for (KernelLaunch launch : launches) {
            long node = nodes.isEmpty()
                    ? hip.get(hipGraphAddKernelNode, graph, 0, 0, describe(launch))
                    : hip.get(hipGraphAddKernelNode, graph, before.address(), 1, describe(launch));
            nodes.add(node);
            before.buffer().putLong(0, node);
        }
        executable = hip.get(hipGraphInstantiate, graph, 0, 0, 0);
        onDestroy(() -> hip.check(hipGraphExecDestroy, executable));
    }

    @Override
    public void update(int node, KernelLaunch launch) {
        context.enter();
        hip.check(hipGraphExecKernelNodeSetParams, executable, nodes.get(node), describe(launch));
    }

    @Override
    public void launch() {
        context.enter();
        hip.check(hipGraphLaunch, executable, stream);
    }

    /** Where the address of a host function is none that it knows, the runtime takes it for a module's function. */
    private long describe(KernelLaunch launch) {
        put(HipNodeField.gridDim, launch.blocks());
        put(HipNodeField.blockDim, launch.threads());
        parameters
                .buffer()
                .putLong(HipNodeField.func.offset, ((HipContext.Function) launch.point()).handle())
                .putLong(
                        HipNodeField.extra.offset, packed.of(launch.arguments()).address());
        return parameters.address();
    }

    private void put(HipNodeField field, Dim3 size) {
        parameters
                .buffer()
                .putInt(field.offset, size.x())
                .putInt(field.offset + Integer.BYTES, size.y())
                .putInt(field.offset + 2 * Integer.BYTES, size.z());
    }
}
