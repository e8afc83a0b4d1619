package dev.heddle.library.file;

import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Replaces a file in one step. The first process makes a {@link Draft}, all write their cells into it, and it takes the
 * file's name only once every part is on the disk.
 */
public final class Replacement implements Closeable {
    /** As in Linux. */
    private static final int MOST_LINKS = 40;

    private final Team team;

    /** Until links are followed, the path as it was given. */
    private Path target;

    /** Only the first process has one. */
    private @Nullable Draft draft;

    private @Nullable FileChannel channel;

    private Replacement(Team team, Path file) {
        this.team = team;
        this.target = file;
    }

    /**
     * Every process of the device must call this.
     *
     * @param call what messages call it
     */
    public static void write(Device device, String call, Path file, Contents contents) throws IOException {
        try (Replacement replacement = new Replacement(new Team(device, call, file), file)) {
            replacement.begin(contents);
            replacement.writeCells(contents);
            replacement.commit();
        }
    }

    @Override
    public void close() throws IOException {
        if (draft != null) {
            draft.close();
        } else if (channel != null) {
            channel.close();
        }
    }

    private void begin(Contents contents) throws IOException {
        team.requireOneFile(team.ask(this::findTarget));
        String name = team.ask(() -> team.leads() ? startDraft(contents) : "").get(0);
        team.run(() -> {
            if (!team.leads()) {
                join(name);
            }
        });
    }

    private String findTarget() throws IOException {
        target = target.toAbsolutePath();
        for (int links = 0; Files.isSymbolicLink(target); links++) {
            if (links == MOST_LINKS) {
                throw new IOException("its symbolic links form a loop");
            }
            target = target.resolveSibling(Files.readSymbolicLink(target));
        }
        // Renaming would replace any of these without a word.
        if (Files.exists(target) && !Files.isRegularFile(target)) {
            throw new IOException(Files.isDirectory(target) ? "it is a directory" : "it is not a regular file");
        } else if (Files.exists(target) && !Files.isWritable(target)) {
            throw new AccessDeniedException(null, null, "it is read-only");
        }
        Path directory = Objects.requireNonNull(target.getParent());
        if (!Files.isDirectory(directory)) {
            throw new NoSuchFileException(null, null, "there is no directory " + directory);
        }
        return target.getFileName().toString();
    }

    private String startDraft(Contents contents) throws IOException {
        draft = new Draft(target);
        channel = draft.channel();
        for (Map.Entry<Long, byte[]> bytes : contents.bytes.entrySet()) {
            Channels.write(channel, ByteBuffer.wrap(bytes.getValue()), bytes.getKey());
        }
        return draft.name();
    }

    private void join(String draftName) throws IOException {
        try {
            channel = FileChannel.open(target.resolveSibling(draftName), StandardOpenOption.WRITE);
        } catch (NoSuchFileException e) {
            throw new IOException("all processes must share its directory, and this is not that of process 0", e);
        }
    }

    private void writeCells(Contents contents) throws IOException {
        for (Map.Entry<Grid<?>, List<StoredArray>> ofGrid : contents.arrays.entrySet()) {
            team.download(ofGrid.getKey(), share -> {
                for (StoredArray array : ofGrid.getValue()) {
                    array.write(share, Objects.requireNonNull(channel));
                }
            });
        }
    }

    private void commit() throws IOException {
        team.run(() -> {
            Objects.requireNonNull(channel).force(true);
            if (!team.leads()) {
                channel.close();
            }
        });
        team.run(() -> {
            if (draft != null) {
                draft.publish();
            }
        });
    }
}
