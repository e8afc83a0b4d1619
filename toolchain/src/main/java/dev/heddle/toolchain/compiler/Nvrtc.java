package dev.heddle.toolchain.compiler;

import dev.heddle.runtime.driver.Binary;
import dev.heddle.runtime.driver.CompilerOptions;
import dev.heddle.runtime.driver.clang.Outcome;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * NVIDIA's compiler library, from a Maven repository. It runs in {@linkplain NvrtcWorker worker JVMs}: loading it
 * without a driver takes a JVM-wide setting, a JNI library serves only one class loader, and a crash spares the build.
 */
public final class Nvrtc implements Toolchain {
    private final List<String> workerCommand;
    private final Map<String, String> environment;
    private final Queue<Process> idle = new ConcurrentLinkedQueue<>();

    public Nvrtc(CudaPlatform platform, Artifacts artifacts, Map<String, String> environment) throws IOException {
        this.environment = environment;
        StringJoiner classPath = new StringJoiner(File.pathSeparator)
                .add(jarOf(Nvrtc.class).toString())
                .add(jarOf(Outcome.class).toString());
        for (String coordinates : platform.nvrtcJars()) {
            classPath.add(artifacts.resolve(coordinates).toString());
        }
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                // The JVM's own warnings must stay out of the answers.
                "-Xlog:disable",
                "-XX:+DisplayVMOutputToStderr",
                "--enable-native-access=ALL-UNNAMED",
                "-Dorg.bytedeco.javacpp.loadlibraries=false",
                "-cp",
                classPath.toString(),
                // By name: the worker's class needs the bindings, which the build's JVM does not have.
                getClass().getPackageName() + ".NvrtcWorker"));
        command.addAll(platform.nvrtcLibraries());
        workerCommand = List.copyOf(command);
    }

    /** The options that NVRTC and nvcc share. */
    static List<String> options(Binary target, boolean fastMath) {
        List<String> options = new ArrayList<>(CompilerOptions.cuda(fastMath));
        options.add("--gpu-architecture=" + target.architecture());
        if (target.kind() == Binary.Kind.CUBIN) {
            options.add("--ptxas-options=--verbose");
        }
        return options;
    }

    /** Where there is a driver NVRTC would use its cache, and what comes from there has no register counts. */
    private static List<String> ownOptions(Binary target, boolean fastMath) {
        List<String> options = new ArrayList<>(options(target, fastMath));
        options.add("--no-cache");
        return options;
    }

    @Override
    public String name() {
        return "NVRTC";
    }

    @Override
    public Dialect dialect() {
        return Dialect.CUDA;
    }

    @Override
    public String fingerprint(Binary target, boolean fastMath) {
        return name() + CudaPlatform.cudaVersion() + ownOptions(target, fastMath);
    }

    @Override
    public Outcome compile(Path directory, Binary target, boolean fastMath) throws IOException {
        Process worker = idle.poll();
        if (worker == null) {
            ProcessBuilder builder = new ProcessBuilder(workerCommand).redirectError(ProcessBuilder.Redirect.INHERIT);
            builder.environment().putAll(environment);
            worker = builder.start();
        }
        try {
            DataOutputStream request = new DataOutputStream(worker.getOutputStream());
            request.writeUTF(directory.resolve(Dialect.CUDA.fileName()).toString());
            request.writeBoolean(target.kind() == Binary.Kind.PTX);
            request.writeUTF(String.join("\n", ownOptions(target, fastMath)));
            request.flush();
            DataInputStream answer = new DataInputStream(worker.getInputStream());
            boolean succeeded = answer.readBoolean();
            byte[] log = new byte[answer.readInt()];
            answer.readFully(log);
            idle.add(worker);
            return new Outcome(succeeded, new String(log, StandardCharsets.UTF_8));
        } catch (IOException e) {
            worker.destroy();
            return new Outcome(false, "error: NVRTC's process ended before it answered");
        }
    }

    @Override
    public void close() {
        idle.forEach(Process::destroy);
        idle.clear();
    }

    private static Path jarOf(Class<?> type) throws IOException {
        try {
            return Path.of(
                    type.getProtectionDomain().getCodeSource().getLocation().toURI());
        } catch (URISyntaxException e) {
            throw new IOException(e);
        }
    }
}
