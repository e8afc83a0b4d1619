package dev.heddle.maven.toolchain;

import dev.heddle.runtime.driver.clang.Clang;
import dev.heddle.runtime.driver.clang.SearchPath;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Finds the installed programs that may be able to compile HIP. */
public final class AmdCompilers {
    private AmdCompilers() {}

    /** Best first: ROCm's hipcc, a hipcc on the path, then each clang on the path from the newest down. */
    public static List<String> installed(Map<String, String> environment) {
        Path rocm = Path.of(environment.getOrDefault("ROCM_PATH", "/opt/rocm"), "bin");
        List<Path> path = SearchPath.of(environment, "PATH");
        Stream<Path> hipcc = Stream.concat(Stream.of(rocm), path.stream())
                .flatMap(directory -> Stream.of(directory.resolve("hipcc"), directory.resolve("hipcc.exe")));
        // By name, since /bin is often /usr/bin over again.
        Map<Path, String> programs = new LinkedHashMap<>();
        Stream.concat(hipcc, Clang.onPath(environment).stream())
                .filter(Files::isExecutable)
                .forEach(program -> programs.putIfAbsent(program.getFileName(), program.toString()));
        return List.copyOf(programs.values());
    }
}
