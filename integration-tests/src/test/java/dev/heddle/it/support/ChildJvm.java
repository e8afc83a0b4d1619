package dev.heddle.it.support;

import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.platform.console.ConsoleLauncher;

/** JVMs of their own, for tests that need other flags or another driver than this one has. */
public final class ChildJvm {
    public static final String CLASS_PATH = System.getProperty("java.class.path");
    public static final Path TEST_CLASSES = ChildProcess.ROOT.resolve("integration-tests/target/test-classes");

    private ChildJvm() {}

    /** Runs the tests that further arguments select, and fails unless there are some and all pass. */
    public static ChildProcess junit(String classPath, Object... jvmOptions) {
        return junit(ChildProcess.JDK, classPath, jvmOptions);
    }

    /** The same in another JDK. */
    public static ChildProcess junit(Path jdk, String classPath, Object... jvmOptions) {
        return ChildProcess.of(jdk.resolve("bin/java"), "-ea", "-XX:+UseSerialGC", "--enable-native-access=ALL-UNNAMED")
                // Tests read the lines of the exceptions that their oracles throw.
                .with("-XX:-OmitStackTraceInFastThrow", "-Dfile.encoding=UTF-8", "-Dstdout.encoding=UTF-8")
                .with(jvmOptions)
                .with(
                        "-Dheddle.test.root=" + ChildProcess.ROOT,
                        "-D" + Tools.LONG_PROPERTY + "=" + Tools.LONG,
                        "-D" + Tools.STRICT + "=" + Boolean.getBoolean(Tools.STRICT))
                .with("-cp", classPath, ConsoleLauncher.class.getName(), "execute")
                .with("--fail-if-no-tests", "--details=summary", "--disable-banner", "--disable-ansi-colors");
    }

    /** {@code scripts/emulate} with its arguments, to put a command {@linkplain ChildProcess#under under}. */
    public static Object[] emulate(Object... arguments) {
        Tools.requireLinux();
        Tools.program("g++");
        return Stream.concat(Stream.of(ChildProcess.ROOT.resolve("scripts/emulate")), Stream.of(arguments))
                .toArray();
    }
}
