package dev.heddle.runtime.cuda;

import static dev.heddle.runtime.cuda.CudaErrors.check;
import static org.bytedeco.cuda.global.cudart.cuGraphAddKernelNode;
import static org.bytedeco.cuda.global.cudart.cuGraphCreate;
import static org.bytedeco.cuda.global.cudart.cuGraphDestroy;
import static org.bytedeco.cuda.global.cudart.cuGraphExecDestroy;
import static org.bytedeco.cuda.global.cudart.cuGraphExecKernelNodeSetParams;
import static org.bytedeco.cuda.global.cudart.cuGraphInstantiate;
import static org.bytedeco.cuda.global.cudart.cuGraphLaunch;

import dev.heddle.runtime.driver.KernelLaunch;
import dev.heddle.runtime.driver.support.NativeBytes;
import dev.heddle.runtime.driver.support.OwnedGraph;
import dev.heddle.runtime.driver.support.PackedArguments;
import java.util.ArrayList;
import java.util.List;
import org.bytedeco.cuda.cudart.CUDA_KERNEL_NODE_PARAMS_v2;
import org.bytedeco.cuda.cudart.CUgraphExec_st;
import org.bytedeco.cuda.cudart.CUgraphNode_st;
import org.bytedeco.cuda.cudart.CUgraph_st;
import org.bytedeco.cuda.cudart.CUstream_st;
import org.bytedeco.javacpp.Loader;

/** A line of kernel nodes for one stream. The binding links the forms of these functions that came with CUDA 12.0. */
final class CudaGraph extends OwnedGraph {
    private final CudaContext context;
    private final CUstream_st stream;
    private final PackedArguments packed;
    private final CUgraphExec_st executable = new CUgraphExec_st();
    private final List<CUgraphNode_st> nodes = new ArrayList<>();
    private final NativeBytes memory = new NativeBytes(Loader.sizeof(CUDA_KERNEL_NODE_PARAMS_v2.class));
    private final CUDA_KERNEL_NODE_PARAMS_v2 parameters = new CUDA_KERNEL_NODE_PARAMS_v2(memory.pointer());

    CudaGraph(CudaContext context, CUstream_st stream, PackedArguments packed) {
        super(context);
        this.context = context;
        this.stream = stream;
        this.packed = packed;
    }

    @Override
    protected void build(List<KernelLaunch> launches) {
        CUgraph_st graph = new CUgraph_st();
        check("cuGraphCreate", cuGraphCreate(graph, 0));
        onDestroy(() -> check("cuGraphDestroy", cuGraphDestroy(graph)));
        CUgraphNode_st before = null;
        for (KernelLaunch launch : launches) {
            CUgraphNode_st node = new CUgraphNode_st();
            describe(launch);
            check(
                    "cuGraphAddKernelNode",
                    cuGraphAddKernelNode(node, graph, before, before == null ? 0 : 1, parameters));
            nodes.add(node);
            before = node;
        }
        check("cuGraphInstantiateWithFlags", cuGraphInstantiate(executable, graph, 0));
        onDestroy(() -> check("cuGraphExecDestroy", cuGraphExecDestroy(executable)));
    }

    @Override
    public void update(int node, KernelLaunch launch) {
        describe(launch);
        context.enterUnlessSole();
        int result = set(node);
        check("cuGraphExecKernelNodeSetParams", context.entersAfter(result) ? set(node) : result);
    }

    @Override
    public void launch() {
        context.enterUnlessSole();
        int result = cuGraphLaunch(executable, stream);
        check("cuGraphLaunch", context.entersAfter(result) ? cuGraphLaunch(executable, stream) : result);
    }

    private int set(int node) {
        return cuGraphExecKernelNodeSetParams(executable, nodes.get(node), parameters);
    }

    private void describe(KernelLaunch launch) {
        parameters
                .func(((CudaProgram.Function) launch.point()).handle())
                .gridDimX(launch.blocks().x())
                .gridDimY(launch.blocks().y())
                .gridDimZ(launch.blocks().z())
                .blockDimX(launch.threads().x())
                .blockDimY(launch.threads().y())
                .blockDimZ(launch.threads().z())
                .extra(packed.of(launch.arguments()));
    }
}
