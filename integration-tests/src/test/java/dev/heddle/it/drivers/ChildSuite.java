package dev.heddle.it.drivers;

import dev.heddle.it.support.ChildJvm;
import dev.heddle.it.support.ChildProcess;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.platform.console.ConsoleLauncher;

/** Runs test classes in a JVM of their own, since a process has one driver of each kind for life. */
final class ChildSuite {
    static final String CLASS_PATH = System.getProperty("java.class.path");

    private ChildSuite() {}

    static ChildProcess java(String classPath, Object... options) {
        return ChildProcess.of(
                        ChildProcess.jdkTool("java"), "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp", classPath)
                .with("--enable-native-access=ALL-UNNAMED")
                // JUnit warns of every link that it deletes with a temporary directory.
                .with("-Dorg.bytedeco.javacpp.cancreatesymboliclink=false")
                .with(options);
    }

    /** A command that fails unless tests ran and all passed. Its programs are cached in the directory given. */
    static ChildProcess of(Vendor vendor, Path cache, List<Path> moreClassPath, Class<?>... suites) {
        String classPath = Stream.concat(moreClassPath.stream().map(Path::toString), Stream.of(CLASS_PATH))
                .collect(Collectors.joining(File.pathSeparator));
        ChildProcess child = java(classPath, "-D" + Vendor.PROPERTY + "=" + vendor)
                .with(
                        "-Dheddle.cache=" + cache.resolve("programs"),
                        "-Dorg.bytedeco.javacpp.cachedir=" + cache.resolve("javacpp"))
                .with(ConsoleLauncher.class.getName(), "execute", "--fail-if-no-tests", "--disable-banner")
                .with(
                        "--disable-ansi-colors",
                        "--details=summary",
                        "--include-engine=junit-jupiter",
                        "--include-classname=.*");
        Stream.of(suites).forEach(suite -> child.with("--select-class", suite.getName()));
        return child;
    }

    /** The wrapper that puts a command on a double. */
    static Object[] emulate(Vendor vendor, Path sources, String... options) {
        return ChildJvm.emulate(Stream.concat(Stream.<Object>of((Object[]) options), Stream.of(vendor.kind(), sources))
                .toArray());
    }
}
