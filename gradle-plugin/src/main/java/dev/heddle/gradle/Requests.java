package dev.heddle.gradle;

import dev.heddle.toolchain.BuildFailure;
import dev.heddle.toolchain.Request;
import dev.heddle.toolchain.compiler.Dialect;
import java.io.File;
import org.gradle.api.InvalidUserDataException;
import org.gradle.api.provider.Provider;
import org.jspecify.annotations.Nullable;

/** What the options ask for, checked. */
record Requests(Request cpu, Request cuda, Request amd) {
    static Requests of(HeddleOptions options, File project) {
        try {
            return new Requests(
                    Request.parse(
                            Dialect.C,
                            options.getCpu().get(),
                            options.getCpuTargets().get(),
                            program(options.getClang(), project)),
                    Request.parse(
                            Dialect.CUDA,
                            options.getCuda().get(),
                            options.getCudaArchitectures().get(),
                            program(options.getNvcc(), project)),
                    Request.parse(
                            Dialect.HIP,
                            options.getAmd().get(),
                            options.getAmdArchitectures().get(),
                            program(options.getAmdCompiler(), project)));
        } catch (BuildFailure e) {
            throw new InvalidUserDataException(e.getMessage());
        }
    }

    /** A relative path starts at the project, since Gradle's daemon has a working directory of its own. */
    private static @Nullable String program(Provider<String> option, File project) {
        String program = option.getOrNull();
        return program == null || new File(program).getParent() == null
                ? program
                : project.toPath().resolve(program).toString();
    }
}
