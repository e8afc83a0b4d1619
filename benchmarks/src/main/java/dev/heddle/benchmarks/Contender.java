package dev.heddle.benchmarks;

import dev.heddle.benchmarks.workload.BatchedTrial;
import dev.heddle.benchmarks.workload.Paired;
import dev.heddle.benchmarks.workload.Passes;
import dev.heddle.benchmarks.workload.StencilWorkload;
import dev.heddle.benchmarks.workload.Trial;
import dev.heddle.benchmarks.workload.Workload;
import dev.heddle.runtime.Device;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.function.Supplier;

/** Whose implementation of a workload is timed. The order is that of the report's columns. */
enum Contender {
    HEDDLE("Heddle"),
    BATCH("In a batch"),
    JVM("JVM form"),
    ONESTEP("Steps(1)"),
    SEPARATE("Separate arrays"),
    REFLECT("With REFLECT"),
    STREAM("Parallel stream"),
    METHOD("Loop over the method"),
    LOOP("Plain loop"),
    OPENMP("Tiled C++"),
    HALIDE("Halide"),
    KERNEL("Plain CUDA kernel"),
    JAX("JAX"),
    CUB("CUB"),
    READ("Read bandwidth"),
    COPY("Copy bandwidth");

    final String label;

    Contender(String label) {
        this.label = label;
    }

    /** The name that a filter sees. */
    String id() {
        return name().toLowerCase(Locale.ROOT);
    }

    boolean isCeiling() {
        return this == READ || this == COPY;
    }

    /** What this contender does in a case: a ceiling only moves as many 4-byte cells as the case has. */
    Workload workloadFor(Workload workload) {
        int cells = workload.shape().stream().reduce(1, Math::multiplyExact);
        return switch (this) {
            case READ -> Passes.summingInts(cells);
            case COPY -> Passes.copying(cells);
            case ONESTEP -> ((StencilWorkload<?>) workload).throughSteps();
            case SEPARATE, REFLECT -> ((Paired) workload).separate();
            default -> workload;
        };
    }

    /** Insists on one form of the CPU code, so that the other is never timed in its name. */
    String codeProperty() {
        return "-Dheddle.cpu.code=" + (this == JVM ? "jvm" : "native");
    }

    boolean waitsForTheJit() {
        return this == JVM || this == STREAM || this == METHOD || this == LOOP;
    }

    Trial start(Suite suite, Workload workload, Supplier<Device> device, Path peers) throws IOException {
        return switch (this) {
            case HEDDLE, JVM, ONESTEP, SEPARATE, REFLECT -> workload.on(device.get());
            case BATCH -> BatchedTrial.of(workload, device.get());
            case STREAM -> workload.byHand();
            case METHOD, LOOP -> workload.inJava();
            case OPENMP -> new NativePeer(peers.resolve("openmp"), workload);
            case HALIDE -> new NativePeer(peers.resolve("halide"), workload);
            case JAX -> new NativePeer(peers.resolve("jax"), workload);
            case KERNEL, CUB -> new NativePeer(peers.resolve("cuda"), workload);
            case READ, COPY -> new NativePeer(peers.resolve(suite == Suite.CPU ? "bandwidth" : "cuda"), workload);
        };
    }
}
