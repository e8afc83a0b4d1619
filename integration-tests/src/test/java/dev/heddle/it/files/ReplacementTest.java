package dev.heddle.it.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.heddle.it.support.ChildProcess;
import dev.heddle.it.support.Tools;
import dev.heddle.library.Npy;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** What becomes of the file that was there, and of its neighbours. */
@DisabledOnOs(OS.WINDOWS)
class ReplacementTest {
    private final Device device = Device.open("cpu");
    private final Grid<byte[]> grid = device.copyOf(new byte[] {1, 2, 3});

    @TempDir
    private Path directory;

    @AfterEach
    void close() {
        device.close();
    }

    @Test
    void aNewFileHasTheUsualPermissionsAndAnOldOneKeepsItsOwn() throws IOException {
        Path file = directory.resolve("u".repeat(250) + ".npy");
        Npy.write(file, grid);
        assertThat(Files.getPosixFilePermissions(file))
                .isEqualTo(Files.getPosixFilePermissions(Files.createFile(directory.resolve("usual"))));
        for (String permissions : new String[] {"rw-------", "rw-rw-rw-"}) {
            Files.setPosixFilePermissions(file, PosixFilePermissions.fromString(permissions));
            Npy.write(file, grid);
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                    .isEqualTo(permissions);
        }
    }

    @Test
    void aLinkStaysAndItsTargetIsMadeOrReplaced() throws IOException {
        Path target = Files.createDirectory(directory.resolve("scratch")).resolve("u.npy");
        Path link = Files.createSymbolicLink(directory.resolve("latest.npy"), directory.relativize(target));
        Npy.write(link, device.zeros(byte[].class, 900));
        Npy.write(link, grid);
        assertThat(link).isSymbolicLink();
        assertThat(NpyBytes.cells(target)).containsExactly(1, 2, 3);
    }

    @Test
    void whatIsNoFileIsLeftAlone() throws IOException {
        Path pipe = directory.resolve("pipe");
        ChildProcess.of(Tools.program("mkfifo"), pipe).run().success();
        Path loop = Files.createSymbolicLink(directory.resolve("loop"), Path.of("loop"));
        assertThatIOException()
                .isThrownBy(() -> Npy.write(pipe, grid))
                .withMessage(pipe + ": it is not a regular file");
        assertThatIOException().isThrownBy(() -> Npy.write(loop, grid)).withMessageContaining("form a loop");
        assertThatIOException().isThrownBy(() -> Npy.write(directory, grid)).withMessageContaining("is a directory");
        assertThatIOException()
                .isThrownBy(() -> Npy.write(directory.resolve("out/u.npy"), grid))
                .isInstanceOf(NoSuchFileException.class)
                .withMessageContaining("there is no directory");
        grid.close();
        assertThatIllegalStateException().isThrownBy(() -> Npy.write(directory.resolve("u.npy"), grid));
        assertThat(NpyBytes.names(directory)).containsExactly("loop", "pipe");
    }

    @Test
    void onlyAbandonedDraftsOfThatFileAreDeleted() throws IOException {
        String live = ".u.npy.00000000000000aa.part";
        String[] kept = {live, ".u.npy.mine.part", ".v.npy.00000000000000cc.part"};
        for (String name : kept) {
            Files.writeString(directory.resolve(name), "cells");
        }
        Files.writeString(directory.resolve(".u.npy.00000000000000bb.part"), "cells");
        try (FileChannel writer = FileChannel.open(directory.resolve(live), StandardOpenOption.WRITE)) {
            assertThat(writer.lock().isValid()).isTrue();
            Npy.write(directory.resolve("u.npy"), grid);
        }
        assertThat(NpyBytes.names(directory)).containsExactly(kept[0], kept[1], kept[2], "u.npy");
    }

    @Test
    void writersOfOneFileAndItsReadersSeeOnlyWholeOnes() throws IOException {
        Path file = directory.resolve("u.npy");
        IntStream.rangeClosed(1, 24).parallel().forEach(writer -> {
            try (Grid<int[]> own = device.zeros(int[].class, 1000 * writer)) {
                own.fill(writer);
                Npy.write(file, own);
                int[] read = Npy.read(device, int[].class, file).toArray();
                assertThat(IntStream.of(read).distinct().toArray()).containsExactly(read.length / 1000);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
        assertThat(NpyBytes.names(directory)).containsExactly("u.npy");
    }
}
