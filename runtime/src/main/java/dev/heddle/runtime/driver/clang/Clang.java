package dev.heddle.runtime.driver.clang;

import dev.heddle.runtime.driver.Binary;
import dev.heddle.runtime.driver.CompilerOptions;
import dev.heddle.runtime.driver.CpuPlatform;
import dev.heddle.runtime.driver.support.NativeLibraries;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A clang that is new enough. With lld it links for every platform, and without it only for its own. */
public final class Clang {
    /** Kernels call {@code __builtin_elementwise_sqrt}, which earlier ones lack. */
    public static final int LEAST_VERSION = 18;

    private static final Pattern NAME = Pattern.compile("clang(-[0-9]{2})?(\\.exe)?");
    private static final Pattern VERSION = Pattern.compile("clang version ([0-9]+)");

    /** macOS loads only a library that names libSystem, even if it takes nothing from it. */
    private static final String SYSTEM_STUB_FILE = "libSystem.tbd";

    private static final String SYSTEM_STUB = """
            --- !tapi-tbd
            tbd-version: 4
            targets: [ x86_64-macos, arm64-macos ]
            install-name: /usr/lib/libSystem.B.dylib
            ...
            """;

    private final Command command;
    private final String version;
    private final boolean hasLld;

    private Clang(Command command, String version, boolean hasLld) {
        this.command = command;
        this.version = version;
        this.hasLld = hasLld;
    }

    /**
     * Asks a program for its version and its linker.
     *
     * @throws IOException if it does not start or is too old
     */
    public static Clang of(String program) throws IOException, InterruptedException {
        // It is started in other directories than this one.
        Path path = Path.of(program);
        Command command = new Command(
                path.getParent() == null ? program : path.toAbsolutePath().toString(), Map.of());
        String version = command.version().lines().findFirst().orElse("");
        Matcher major = VERSION.matcher(version);
        // Apple's numbers run at least one behind.
        int least = version.startsWith("Apple") ? LEAST_VERSION - 1 : LEAST_VERSION;
        if (!major.find() || Integer.parseInt(major.group(1)) < least) {
            throw new IOException(program + " is not clang " + LEAST_VERSION + " or later, but '" + version + "'");
        }
        String lld = NativeLibraries.WINDOWS ? "lld-link.exe" : "ld.lld";
        Outcome linker = command.run(Path.of("").toAbsolutePath(), List.of("-print-prog-name=" + lld));
        return new Clang(
                command, version, linker.succeeded() && !linker.log().strip().equals(lld));
    }

    /** Each clang on the path, from the highest number in its name down. */
    public static List<Path> onPath(Map<String, String> environment) {
        return SearchPath.of(environment, "PATH").stream()
                .flatMap(Clang::in)
                .filter(Files::isExecutable)
                .sorted(Comparator.comparing(Path::getFileName).reversed())
                .toList();
    }

    /** Whether a compilation failed for the size of a stack frame. Such a kernel is left to the JVM. */
    public static boolean refusedFrame(Outcome outcome) {
        return !outcome.succeeded() && outcome.log().contains("-Wframe-larger-than");
    }

    public String program() {
        return command.program();
    }

    /** All that decides the output, but for the source. */
    public String fingerprint(Binary target) {
        return version + options(target);
    }

    /** Compiles and links a file in a directory. Names without a path keep the user's paths out of the binary. */
    public Outcome compile(Path directory, String source, String library, Binary target)
            throws IOException, InterruptedException {
        List<String> arguments = options(target);
        arguments.addAll(List.of("-o", library, source));
        if (target.platform().orElseThrow().os() == CpuPlatform.Os.MACOS) {
            Files.writeString(directory.resolve(SYSTEM_STUB_FILE), SYSTEM_STUB);
            arguments.add("-Wl," + SYSTEM_STUB_FILE);
        }
        return command.run(directory, arguments);
    }

    private List<String> options(Binary target) {
        List<String> options = new ArrayList<>(CompilerOptions.cpu(target));
        options.add("-fno-caret-diagnostics");
        if (hasLld) {
            options.add("-fuse-ld=lld");
        }
        return options;
    }

    private static Stream<Path> in(Path directory) {
        String[] names =
                directory.toFile().list((parent, name) -> NAME.matcher(name).matches());
        return names == null ? Stream.empty() : Stream.of(names).map(directory::resolve);
    }
}
