package dev.heddle.runtime.tuning;

import dev.heddle.runtime.format.CompiledKernel;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * What a tuning file says of one kernel on one device at one scale.
 *
 * @param kernel as {@link CompiledKernel#stem} gives it
 * @param code the kernel's {@link #fingerprint}, or null for any
 * @param device as {@link Tunable#model} gives it, or null for any
 * @param place its file and first line, for messages
 */
record Entry(String kernel, @Nullable String code, @Nullable String device, Scale scale, Choice choice, String place) {

    /** Of the generated code, which is all that speed depends on. Comments, and where the method stands, do not count. */
    static String fingerprint(CompiledKernel kernel, String form) {
        CRC32 checksum = new CRC32();
        // Native code has other tiles than the JVM form, whose fingerprints stay those of the first release.
        if (form.startsWith("native")) {
            checksum.update(form.getBytes(StandardCharsets.UTF_8));
        }
        new String(kernel.file(".cl").orElse(new byte[0]), StandardCharsets.UTF_8)
                .lines()
                .filter(line -> !line.startsWith("#line "))
                .forEach(line -> checksum.update(line.getBytes(StandardCharsets.UTF_8)));
        return HexFormat.of().toHexDigits((int) checksum.getValue());
    }
}
