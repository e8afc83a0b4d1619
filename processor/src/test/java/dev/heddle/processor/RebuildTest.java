package dev.heddle.processor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.processor.support.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A build that takes kernels from the cache must write what a first build does. */
class RebuildTest {
    private static final FileTime LONG_AGO = FileTime.fromMillis(0);

    private static final String SOURCE = """
            class K {
                static final int[] WEIGHTS = {1, 2, 3};
                static int twice(int v) { return 2 * v; }
                @Stencil static int helped(int[] a, @Index int i) { return twice(a[i]); }
                @Stencil static int weighed(int[] a, @Index int i) { return WEIGHTS[a[i]] + (int) Math.exp(i); }
                @Stencil static float filled(@Boundary(value = Edge.CONSTANT, fill = 1) float[] a, @Index int i) { return a[i + 1]; }
                @Stencil static int inner(int[] a, int n, @Index int i) { return a[i] / n; }
                static Object run(Device device) {
                    return KKernels.on(device).helped(device.copyOf(new int[] {7})).toArray()[0];
                }
            }
            """;

    @TempDir
    Path directory;

    private Project project;
    private Path cache;

    @Test
    void onlyTheKernelsThatAnEditReachesAreCompiledAgain() throws Exception {
        buildAsMavenDoes();
        String source = SOURCE;
        assertThat(rebuild(source)).isEmpty();
        for (List<String> edit : List.of(
                List.of("2 * v", "3 * v", "helped"),
                List.of("{1, 2, 3}", "{1, 2, 4}", "weighed"),
                List.of("fill = 1", "fill = 2", "filled"),
                List.of("@Stencil static int inner", "@Stencil @Interior(1) static int inner", "inner"),
                List.of("{ return twice", "{\n return twice", "helped"))) {
            source = source.replace(edit.get(0), edit.get(1));
            assertThat(rebuild(source)).as(edit.get(1)).containsExactly(edit.get(2) + "-0.zip");
        }

        source = "\n".repeat(100) + source.replace("@Stencil static float", "\n@Stencil static float");
        assertThat(rebuild(source)).as("kernels that only move").isEmpty();

        Project first =
                new Project(directory.resolve("first")).source("K", source).build();
        assertThat(kernelFiles(project)).isEqualTo(kernelFiles(first));
        assertThat(directory.resolve("first/heddle-processor")).doesNotExist();
        assertThat(project.run("K")).isEqualTo(21);
    }

    @Test
    void aDamagedArchiveIsMadeAgain() throws IOException {
        buildAsMavenDoes();
        Map<String, String> before = kernelFiles(project);
        byte[] cut = Files.readAllBytes(cache.resolve("helped-0.zip"));
        Files.write(cache.resolve("helped-0.zip"), Arrays.copyOf(cut, cut.length / 2));
        byte[] changed = Files.readAllBytes(cache.resolve("inner-0.zip"));
        changed[1000] ^= 1;
        Files.write(cache.resolve("inner-0.zip"), changed);

        assertThat(rebuild(SOURCE)).containsExactly("helped-0.zip", "inner-0.zip");
        assertThat(kernelFiles(project)).isEqualTo(before);
    }

    @Test
    void gradlesCacheLiesAmongItsTemporaryFiles() throws IOException {
        Path classes = directory.resolve("build/classes/java/main");
        assertThat(KernelCache.directoryFor(classes)).isEmpty();

        Path temporary = Files.createDirectories(directory.resolve("build/tmp"));
        assertThat(KernelCache.directoryFor(classes)).contains(temporary.resolve("heddle-processor/main"));
        assertThat(KernelCache.directoryFor(directory.resolve("build/some/other/place")))
                .isEmpty();
    }

    private void buildAsMavenDoes() throws IOException {
        Path target = directory.resolve("target");
        Files.createDirectories(target.resolve("maven-status"));
        cache = target.resolve("heddle-processor/classes/K");
        project = new Project(target).source("K", SOURCE).build();
    }

    /** Empties the output as build tools do, compiles, and gives the archives that were written. */
    private List<String> rebuild(String source) throws IOException {
        for (Path output : List.of(project.classes(), project.generated())) {
            try (Stream<Path> files = Files.walk(output)) {
                for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(file);
                }
            }
        }
        for (Path archive : list(cache)) {
            Files.setLastModifiedTime(archive, LONG_AGO);
        }
        project.source("K", source).build();
        return list(cache).stream()
                .filter(archive -> archive.toFile().lastModified() > 0)
                .map(archive -> archive.getFileName().toString())
                .toList();
    }

    private static Map<String, String> kernelFiles(Project built) throws IOException {
        Map<String, String> files = new TreeMap<>();
        for (Path file : list(built.classes().resolve("META-INF/heddle/K"))) {
            files.put(file.getFileName().toString(), HexFormat.of().formatHex(Files.readAllBytes(file)));
        }
        return files;
    }

    private static List<Path> list(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.sorted().toList();
        }
    }
}
