package dev.heddle.runtime.driver.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProgramCacheTest {
    private static final String KEY = key(0);

    @TempDir
    private Path directory;

    @Test
    void keysTellCompilersAndSourcesApart() {
        assertThat(List.of(
                        ProgramCache.key(List.of("a", "b"), new byte[] {1}),
                        ProgramCache.key(List.of("ab", ""), new byte[] {1}),
                        ProgramCache.key(List.of("a", "b"), new byte[] {2})))
                .doesNotHaveDuplicates();
    }

    @Test
    void compilesOnlyWhatIsMissingOrDamaged() throws IOException {
        ProgramCache cache = new ProgramCache(directory, 1000);
        assertThat(cache.computeIfAbsent(KEY, () -> new byte[] {1, 2})).containsExactly(1, 2);
        assertThat(cache.computeIfAbsent(KEY, () -> new byte[] {3})).containsExactly(1, 2);
        byte[] entry = Files.readAllBytes(file(KEY));
        entry[entry.length - 1]++;
        for (byte[] damaged : List.of(entry, new byte[0])) {
            Files.write(file(KEY), damaged);
            assertThat(cache.computeIfAbsent(KEY, () -> new byte[] {3})).containsExactly(3);
        }
    }

    @Test
    void aPlaceThatCannotBeUsedOnlyCostsTime() throws IOException {
        ProgramCache cache = new ProgramCache(Files.createFile(directory.resolve("file")), 1000);
        assertThat(cache.computeIfAbsent(KEY, () -> new byte[] {1})).containsExactly(1);
        assertThat(cache.read(KEY)).isEmpty();
    }

    @Test
    void readersSeeOnlyWholeEntriesWhileOthersWrite() {
        ProgramCache cache = new ProgramCache(directory, 1 << 24);
        cache.write(KEY, () -> new byte[100_000]);
        IntStream.range(0, 100).parallel().forEach(i -> {
            cache.write(KEY, () -> new byte[100_000 + i]);
            assertThat(cache.read(KEY)).isPresent();
        });
        assertThat(directory.toFile().list()).hasSize(1);
    }

    @Test
    void dropsItsOldestEntriesAndNoOtherFile() throws IOException {
        Path notes = Files.write(directory.resolve("notes.program"), new byte[5000]);
        ProgramCache cache = new ProgramCache(directory, 2500);
        for (int i = 0; i < 4; i++) {
            cache.write(key(i), () -> new byte[1000]);
            Files.setLastModifiedTime(file(key(i)), FileTime.fromMillis(i * 10_000L));
        }
        assertThat(IntStream.range(0, 4).filter(i -> cache.read(key(i)).isPresent()))
                .containsExactly(2, 3);
        assertThat(notes).exists();
    }

    private Path file(String key) {
        return directory.resolve(key + ".program");
    }

    private static String key(int source) {
        return ProgramCache.key(List.of(), new byte[] {(byte) source});
    }
}
