package dev.heddle.toolchain;

import dev.heddle.runtime.driver.clang.Clang;
import dev.heddle.runtime.driver.clang.Command;
import dev.heddle.toolchain.compiler.AmdCompiler;
import dev.heddle.toolchain.compiler.Dialect;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What a build's result owes to the machine, for a tool that skips builds or shares their results. */
public final class InstalledCompilers {
    private InstalledCompilers() {}

    /** The platform, and for each request that applies the version of every installed compiler that may serve it. */
    public static List<String> describe(List<Request> requests, Host host) throws InterruptedException {
        List<String> facts = new ArrayList<>(List.of(host.system(), host.processor()));
        List<Request> applying =
                requests.stream().filter(request -> request.appliesTo(host)).toList();
        applying.forEach(request -> facts.add(request.dialect().name()));
        for (String program : applying.stream()
                .flatMap(request -> request.compiler().map(Stream::of).orElseGet(() -> found(request.dialect(), host)))
                .distinct()
                .toList()) {
            try {
                facts.add(new Command(program, Map.of("HIP_PLATFORM", "amd")).version());
            } catch (IOException e) {
                facts.add(program + " does not run");
            }
        }
        return facts;
    }

    private static Stream<String> found(Dialect dialect, Host host) {
        Stream<Path> clangs = Clang.onPath(host.environment()).stream();
        Stream<Path> programs =
                switch (dialect) {
                    case C -> clangs;
                    case CUDA -> Stream.empty();
                    case HIP -> Stream.concat(AmdCompiler.hipcc(host.environment()).stream(), clangs);
                };
        return programs.map(Path::toString);
    }
}
