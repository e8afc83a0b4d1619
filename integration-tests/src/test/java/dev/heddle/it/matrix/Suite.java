package dev.heddle.it.matrix;

import dev.heddle.it.support.ChildProcess;
import dev.heddle.it.support.Tools;
import java.io.File;
import java.nio.file.Path;
import java.util.stream.Stream;

/** JVMs that run tests with the tag {@code device} on one device. */
final class Suite {
    static final Path TEST_CLASSES = ChildProcess.ROOT.resolve("integration-tests/target/test-classes");
    private static final String CLASS_PATH = System.getProperty("java.class.path");

    private Suite() {}

    /** The whole device suite. */
    static ChildProcess whole(String device, String... jvmOptions) {
        return launcher(CLASS_PATH, device, jvmOptions).with("--scan-class-path", TEST_CLASSES);
    }

    /**
     * One class's tests.
     *
     * @param overrides a directory whose files hide those among the test classes
     */
    static ChildProcess of(Class<?> tests, String device, Path overrides) {
        return launcher(
                        overrides + File.pathSeparator + CLASS_PATH,
                        device,
                        "-XX:TieredStopAtLevel=1",
                        "-Dheddle.cache=off")
                .with("--select-class", tests.getName());
    }

    /** The start of a command that runs under the double of {@code cuda} or {@code hip}. */
    static Object[] emulator(Object... arguments) {
        Tools.require(
                System.getProperty("os.name").equals("Linux")
                        && System.getProperty("os.arch").equals("amd64"),
                "Linux on x86-64");
        Tools.program("g++");
        return Stream.concat(Stream.of(ChildProcess.ROOT.resolve("scripts/emulate")), Stream.of(arguments))
                .toArray();
    }

    private static ChildProcess launcher(String classPath, String device, String... jvmOptions) {
        return ChildProcess.of(ChildProcess.jdkTool("java"), "--enable-native-access=ALL-UNNAMED", "-ea")
                .with((Object[]) jvmOptions)
                .with("-Dheddle.test.devices=" + device, "-Dheddle.test.root=" + ChildProcess.ROOT)
                .with("-D" + Tools.STRICT + "=" + Boolean.getBoolean(Tools.STRICT))
                .with("-cp", classPath, "org.junit.platform.console.ConsoleLauncher", "execute")
                .with(
                        "--include-tag=device",
                        "--fail-if-no-tests",
                        "--details=summary",
                        "--disable-banner",
                        "--disable-ansi-colors");
    }
}
