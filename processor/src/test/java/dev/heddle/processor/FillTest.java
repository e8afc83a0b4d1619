package dev.heddle.processor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.processor.support.Project;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A fill is what assigning the same expression to a cell gives. */
class FillTest {
    private static final List<String> LONGS = List.of(
            "Long.MAX_VALUE / 2",
            "-9223372036854775807L",
            "-OWN",
            "Beside.ODD - 'a' * Short.MAX_VALUE",
            "stored.Far.ODD % (1L << 60) + (byte) 200",
            "~(1L << 190) >>> 3 ^ (Long.MIN_VALUE >> 2 | 5) & -3",
            "(long) 1e18 + +1",
            "OWN > 0 && !(1.5f <= 1) || OWN == 2 ? OWN : 0",
            "Integer.MAX_VALUE + 1 + OWN");

    @TempDir
    Path directory;

    @Test
    void aLongKeepsAllItsBits() throws Exception {
        Project library = new Project(directory.resolve("library"))
                .verbatim(
                        "Far",
                        "package stored; public class Far { public static final long ODD = 0x7edcba9876543211L; }")
                .build();
        StringBuilder kernels = new StringBuilder();
        StringBuilder differences = new StringBuilder();
        for (int n = 0; n <= LONGS.size(); n++) {
            // Rounding this one to a double first would leave a tie between two floats.
            String fill = n < LONGS.size() ? LONGS.get(n) : "(1L << 60) + (1L << 36) + 1";
            String type = n < LONGS.size() ? "long" : "float";
            kernels.append("@Stencil static %s k%s(@Boundary(value = Edge.CONSTANT, fill = %s) %1$s[] a, @Index int i)"
                            .formatted(type, n, fill))
                    .append(" { return a[i + 1]; }\n");
            differences.append(
                    "if (KKernels.on(d).k%1$s(d.copyOf(new %2$s[1])).toArray()[0] != (%3$s)) wrong += \" %1$s\";\n"
                            .formatted(n, type, fill));
        }
        Project project = new Project(directory.resolve("user"))
                .library(library.classes())
                .source("Beside", "class Beside { static final long ODD = K.OWN + 2; }")
                .source(
                        "K",
                        "class K { static final long OWN = (1L << 62) + 1;\n" + kernels
                                + "static String run(Device d) { String wrong = \"\";\n" + differences
                                + "return wrong; } }");

        assertThat(project.build().run("K")).isEqualTo("");
    }
}
