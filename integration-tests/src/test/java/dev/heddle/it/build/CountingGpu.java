package dev.heddle.it.build;

import dev.heddle.it.build.SassFunction.Counts;
import dev.heddle.it.support.ChildProcess;
import dev.heddle.it.support.IdleGpu;
import dev.heddle.it.support.Tools;
import dev.heddle.runtime.driver.Arguments;
import dev.heddle.runtime.driver.Dim3;
import dev.heddle.runtime.driver.EntryPoint;
import dev.heddle.runtime.driver.Program;
import dev.heddle.runtime.format.CompiledKernel;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An H100 to the planners, which counts what a cubin's entries would issue in the launches that they make. */
final class CountingGpu extends IdleGpu {
    private static final int REGISTERS = 1 << 16;
    private static final int REGISTER_GRANULE = 8;
    private static final int SCHEDULERS = 4;
    private static final int MAX_THREADS = 2048;
    private static final int MAX_BLOCKS = 32;
    private static final int SHARED_BYTES = 228 << 10;

    /** A launch of more blocks is sampled. */
    private static final int FOLLOWED_BLOCKS = 256;

    /**
     * One launch.
     *
     * @param resident the blocks that a multiprocessor holds
     * @param counts of all its warps
     */
    record Counted(String function, int registers, int blocks, int threads, int resident, Counts counts) {}

    final List<Counted> counted = new ArrayList<>();

    private final Path cubin;

    CountingGpu(Path cubin) {
        this.cubin = cubin;
    }

    @Override
    public Program load(CompiledKernel kernel) {
        String usage = dump("--dump-resource-usage");
        return function -> {
            Matcher line = Pattern.compile(function + ":\\s+REG:(\\d+) STACK:(\\d+) SHARED:(\\d+)")
                    .matcher(usage);
            if (!line.find()) {
                throw new IllegalStateException(function + " is not in " + usage);
            }
            return new Entry(
                    function,
                    Integer.parseInt(line.group(1)),
                    Integer.parseInt(line.group(2)),
                    Integer.parseInt(line.group(3)));
        };
    }

    @Override
    public void launch(EntryPoint point, Dim3 blocks, Dim3 threads, Arguments arguments) {
        ((Entry) point).count(blocks, threads, arguments);
    }

    private String dump(String... options) {
        return ChildProcess.of(Tools.program("cuobjdump"))
                .with((Object[]) options)
                .with(cubin)
                .run()
                .success();
    }

    private final class Entry implements EntryPoint {
        private final String function;
        private final int registers;
        private final int stackBytes;
        private final int sharedBytes;

        Entry(String function, int registers, int stackBytes, int sharedBytes) {
            this.function = function;
            this.registers = registers;
            this.stackBytes = stackBytes;
            this.sharedBytes = sharedBytes;
        }

        @Override
        public int maxThreadsPerBlock() {
            return MAX_THREADS / 2;
        }

        @Override
        public int localBytes() {
            return stackBytes;
        }

        /** Each scheduler has its own quarter of the registers. */
        @Override
        public int residentBlocks(int threadsPerBlock) {
            int allotted = (registers + REGISTER_GRANULE - 1) & -REGISTER_GRANULE;
            int warps = SCHEDULERS * (REGISTERS / SCHEDULERS / (allotted * SassRegisters.LANES));
            int threads = Math.min(MAX_THREADS, warps * SassRegisters.LANES);
            return Math.min(Math.min(MAX_BLOCKS, threads / threadsPerBlock), SHARED_BYTES / Math.max(1, sharedBytes));
        }

        /** Follows one warp, drawn at random, of each block or of each run of blocks. */
        void count(Dim3 blocks, Dim3 threads, Arguments arguments) {
            ByteBuffer packed =
                    ByteBuffer.allocate(Arguments.MAX_BYTES + Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
            arguments.pack(packed);
            SassFunction code = new SassFunction(dump("--dump-sass", "--function", function));
            Random random = new Random(1);
            int warps = threads.x() / SassRegisters.LANES;
            int run = (blocks.x() - 1) / FOLLOWED_BLOCKS + 1;
            Counts counts = Counts.NONE;
            for (int first = 0; first < blocks.x(); first += run) {
                int length = Math.min(run, blocks.x() - first);
                counts = counts.plus(code.run(packed, first + random.nextInt(length), random.nextInt(warps))
                        .times((double) length * warps));
            }
            counted.add(new Counted(function, registers, blocks.x(), threads.x(), residentBlocks(threads.x()), counts));
        }
    }
}
