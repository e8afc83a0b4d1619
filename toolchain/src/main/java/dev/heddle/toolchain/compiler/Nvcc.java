package dev.heddle.toolchain.compiler;

import dev.heddle.runtime.driver.Binary;
import dev.heddle.runtime.driver.clang.Command;
import dev.heddle.runtime.driver.clang.Outcome;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** An installed nvcc, started once for each module. */
public record Nvcc(Command command, String version) implements Toolchain {
    public static Toolchain of(String program) throws IOException, InterruptedException {
        Command command = new Command(program, Map.of());
        return new Nvcc(command, command.version());
    }

    @Override
    public String name() {
        return command.program();
    }

    @Override
    public Dialect dialect() {
        return Dialect.CUDA;
    }

    @Override
    public String fingerprint(Binary target, boolean fastMath) {
        return version + arguments(target, fastMath);
    }

    @Override
    public Outcome compile(Path directory, Binary target, boolean fastMath) throws IOException, InterruptedException {
        return command.run(directory, arguments(target, fastMath));
    }

    private List<String> arguments(Binary target, boolean fastMath) {
        List<String> arguments = new ArrayList<>();
        arguments.add(target.kind() == Binary.Kind.PTX ? "--ptx" : "--cubin");
        arguments.addAll(Nvrtc.options(target, fastMath));
        arguments.addAll(List.of("-o", OUTPUT, dialect().fileName()));
        return arguments;
    }
}
