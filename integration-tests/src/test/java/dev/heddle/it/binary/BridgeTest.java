package dev.heddle.it.binary;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.heddle.it.support.Tools;
import dev.heddle.runtime.cpu.binary.Bridge;
import dev.heddle.runtime.cpu.binary.CodeChoice;
import dev.heddle.runtime.cpu.binary.NativeCode;
import dev.heddle.runtime.format.CompiledKernel;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The way from Java into a library, on entries that are written by hand. */
class BridgeTest {
    private static final int ADD = 0;
    private static final int FAIL = 1;
    private static final int AWAIT = 2;
    private static final int LOCATE = 3;

    private static NativeCode.Loaded code;

    @BeforeAll
    static void load() throws Exception {
        Tools.requireLinux();
        Tools.program("clang-19");
        code = load(HandWrittenC.kernel(HandWrittenC.source()));
    }

    @Test
    void callsRunInOrderUntilOneFails() {
        int[] cells = new int[3];
        long[] program = program(call(ADD, 1, 0, 5), call(ADD, 2, 0, 6), call(FAIL, 7), call(ADD, 1, 1, 8));
        Bridge.run(new Object[] {program, cells, cells, null}, 4, program.length);
        assertThat(cells).containsExactly(11, 0, 0);
        assertThat(program[0]).isEqualTo(7);
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 17, 64, 65, 1100})
    void everyMemoryIsReached(int count) {
        Object[] memories = new Object[count];
        long[][] calls = new long[count - 1][];
        for (int i = 1; i < count; i++) {
            memories[i] = new int[1];
            calls[i - 1] = call(ADD, i, 0, i);
        }
        long[] program = program(calls);
        memories[0] = program;
        Bridge.run(memories, count, program.length);
        for (int i = 1; i < count; i++) {
            assertThat((int[]) memories[i]).containsExactly(i);
        }
    }

    @Test
    @SuppressWarnings("ModifiedButNotUsed") // The ballast only takes up room.
    void aPauseLetsTheCollectorMoveTheMemoriesAndTheProgram() throws Exception {
        VarHandle cell = MethodHandles.arrayElementVarHandle(int[].class);
        // Once this is garbage, compacting moves what lies behind it.
        List<byte[]> ballast = new ArrayList<>(List.of(new byte[100_000]));
        int[] cells = new int[4];
        long[] program = program(call(AWAIT), call(ADD, 1, 3, 9));
        CompletableFuture<Void> run =
                CompletableFuture.runAsync(() -> Bridge.run(new Object[] {program, cells}, 2, program.length));
        while ((int) cell.getVolatile(cells, 0) == 0 && !run.isDone()) {
            Thread.onSpinWait();
        }
        // A collection that finds an array pinned is put off or leaves it in place, so one is not enough.
        int before = Bridge.addressBits(cells);
        ballast.clear();
        for (int i = 0; i < 20 || (i < 500 && Bridge.addressBits(cells) == before); i++) {
            System.gc();
        }
        cell.setVolatile(cells, 1, 1);
        run.get(1, TimeUnit.MINUTES);
        assertThat(cells[3]).isEqualTo(9);
        assumeTrue(Runtime.version().feature() < 22, "Later collectors work around a pinned array");
        assertThat(cells[2]).as("moved").isOne();
    }

    @Test
    void addressBitsAreThoseThatAnEntrySees() {
        // The default collector never moves an array of this size.
        int[] cells = new int[16 << 20];
        long[] program = program(call(LOCATE));
        Bridge.run(new Object[] {program, cells}, 2, program.length);
        assertThat(Bridge.addressBits(cells)).isEqualTo(cells[0]);
    }

    @Test
    void hugePagesChangeNoCellOfTheArrayOrItsNeighbours() throws IOException {
        byte[][] arrays = {new byte[5 << 20], new byte[(21 << 20) + 3], new byte[5 << 20]};
        Arrays.fill(arrays[0], (byte) 1);
        Arrays.fill(arrays[2], (byte) 1);
        Bridge.adviseHugePages(arrays[1], arrays[1].length);
        assertThat(Arrays.mismatch(arrays[1], new byte[arrays[1].length])).isEqualTo(-1);
        byte[] ones = new byte[5 << 20];
        Arrays.fill(ones, (byte) 1);
        assertThat(Arrays.mismatch(arrays[0], ones)).isEqualTo(-1);
        assertThat(Arrays.mismatch(arrays[2], ones)).isEqualTo(-1);
        Path setting = Path.of("/sys/kernel/mm/transparent_hugepage/enabled");
        if (Files.exists(setting) && Files.readString(setting).contains("[madvise]")) {
            assertThat(Files.readAllLines(Path.of("/proc/self/smaps")))
                    .anyMatch(line -> line.startsWith("VmFlags:") && line.contains(" hg"));
        }
    }

    @Test
    void aLibraryLeavesNoFileAndIsUnloadedWithItsKernel() throws Exception {
        CompiledKernel kernel = HandWrittenC.kernel(HandWrittenC.source());
        long address = load(kernel).entry(ADD);
        assertThat(address).isNotEqualTo(code.entry(ADD));
        List<String> mapping = mapped(address);
        assertThat(mapping).singleElement().asString().endsWith("twice-0.so (deleted)");
        assertThat(load(kernel).entry(ADD)).isEqualTo(address);
        kernel = null;
        CompiledKernel other = HandWrittenC.kernel(HandWrittenC.source());
        for (int i = 0; i < 200 && mapped(address).equals(mapping); i++) {
            System.gc();
            // The table of kernels drops its dead entries when it is used.
            NativeCode.of(other, CodeChoice.JVM);
            Thread.sleep(10);
        }
        assertThat(mapped(address)).isNotEqualTo(mapping);
    }

    @Test
    void anInterruptedThreadStillGetsNativeCodeAndKeepsItsInterrupt() throws Exception {
        CompiledKernel neverCached = HandWrittenC.kernel(HandWrittenC.source() + "// " + UUID.randomUUID());
        Thread.currentThread().interrupt();
        try {
            assertThat(NativeCode.of(neverCached, CodeChoice.BEST)).isInstanceOf(NativeCode.Loaded.class);
        } finally {
            assertThat(Thread.interrupted()).isTrue();
        }
    }

    @Test
    void aFrameThatCouldOverrunTheStackIsRefused() throws Exception {
        CompiledKernel kernel = HandWrittenC.kernel(HandWrittenC.source()
                .replace(
                        "void *before = memories[1];",
                        "volatile int big[8192]; big[*arguments] = 0; void *before = 0;"));
        assertThatIllegalStateException()
                .isThrownBy(() -> load(kernel))
                .withMessageContaining("more than 24 KiB of stack");
    }

    @Test
    void aSymbolThatIsNotDefinedIsRefusedWhenLinking() throws Exception {
        CompiledKernel kernel = HandWrittenC.kernel(
                "int puts(const char *);\n" + HandWrittenC.source().replace("host->pause(host);", "puts(\"\");"));
        assertThatIllegalStateException().isThrownBy(() -> load(kernel)).withMessageContaining("failed");
    }

    private static NativeCode.Loaded load(CompiledKernel kernel) {
        return (NativeCode.Loaded) NativeCode.of(kernel, CodeChoice.NATIVE);
    }

    private static List<String> mapped(long address) throws IOException {
        return Files.readAllLines(Path.of("/proc/self/maps")).stream()
                .filter(line -> {
                    String[] range = line.split("[- ]", 3);
                    return Long.parseUnsignedLong(range[0], 16) <= address
                            && address < Long.parseUnsignedLong(range[1], 16);
                })
                .toList();
    }

    private static long[] call(int entry, long... arguments) {
        return LongStream.concat(LongStream.of(code.entry(entry), arguments.length), LongStream.of(arguments))
                .toArray();
    }

    private static long[] program(long[]... calls) {
        return LongStream.concat(
                        LongStream.of(new long[Bridge.FIRST_CALL]),
                        Arrays.stream(calls).flatMapToLong(LongStream::of))
                .toArray();
    }
}
