package dev.heddle.it.matrix;

import dev.heddle.it.support.ChildJvm;
import dev.heddle.it.support.ChildProcess;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** JVMs that run tests with the tag {@code device} on one device. Further arguments say which. */
final class DeviceSuite {
    private DeviceSuite() {}

    static ChildProcess on(String device, String classPath, String... jvmOptions) {
        return on(ChildProcess.JDK, device, classPath, jvmOptions);
    }

    static ChildProcess on(Path jdk, String device, String classPath, String... jvmOptions) {
        List<String> options = new ArrayList<>(List.of(jvmOptions));
        options.addAll(List.of("-Dheddle.test.devices=" + device, "-Dheddle.cache=off"));
        return ChildJvm.junit(jdk, classPath, options.toArray()).with("--include-tag=device");
    }

    /** Runs a suite that must pass, says how long it took, and returns its output. */
    static String pass(String where, ChildProcess suite) {
        long start = System.nanoTime();
        String output = suite.run().success();
        Matcher passed = Pattern.compile("(\\p{Nd}+) tests successful").matcher(output);
        int count = passed.find() ? Integer.parseInt(passed.group(1)) : 0;
        if (count == 0) {
            throw new AssertionError("Every test was skipped:\n" + output);
        }
        System.out.printf(
                Locale.ROOT,
                "%s device tests passed on %s in %.0f s%n",
                count,
                where,
                (System.nanoTime() - start) / 1e9);
        return output;
    }
}
