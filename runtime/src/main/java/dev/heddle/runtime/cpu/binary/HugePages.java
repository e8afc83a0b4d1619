package dev.heddle.runtime.cpu.binary;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;

/** Whether the system has huge pages of the size that the bridge assumes, and gives them only to those who ask. */
final class HugePages {
    private static final long BYTES = 2L << 20;
    private static final boolean ON_REQUEST = setting("enabled").contains("[madvise]")
            && setting("hpage_pmd_size").equals(Long.toString(BYTES));

    private HugePages() {}

    /** Twice the size holds a whole page wherever it starts. */
    static boolean worthAskingFor(long bytes) {
        return ON_REQUEST && bytes >= 2 * BYTES;
    }

    private static String setting(String name) {
        try (InputStream in = new FileInputStream("/sys/kernel/mm/transparent_hugepage/" + name)) {
            return new String(in.readNBytes(256), StandardCharsets.US_ASCII).strip();
        } catch (IOException none) {
            return "";
        }
    }
}
