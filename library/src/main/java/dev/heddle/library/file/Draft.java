package dev.heddle.library.file;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HexFormat;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Pattern;

/**
 * A hidden file beside the one that it will replace, such as {@code .u.npy.5c0ffee15a1b2c3d.part}. Its writer holds a lock
 * on it, so one that is not locked was left by a run that was killed, and the next draft of that file deletes it.
 */
final class Draft implements Closeable {
    /** Of the target's name, which may be as long as a name can be. */
    private static final int MOST_LETTERS = 50;

    private final Path target;
    private final Path path;
    private final FileChannel channel;

    Draft(Path target) throws IOException {
        this.target = target;
        int[] letters =
                target.getFileName().toString().codePoints().limit(MOST_LETTERS).toArray();
        String prefix = "." + new String(letters, 0, letters.length) + ".";
        deleteAbandoned(Pattern.compile(Pattern.quote(prefix) + "\\p{XDigit}{16}\\.part"));
        path = target.resolveSibling(
                prefix + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong()) + ".part");
        channel = create();
        ifPossible(() -> tryLock(channel));
    }

    String name() {
        return path.getFileName().toString();
    }

    FileChannel channel() {
        return channel;
    }

    void publish() throws IOException {
        Files.move(path, target, StandardCopyOption.ATOMIC_MOVE);
    }

    /** Deletes it, unless it was published. */
    @Override
    public void close() throws IOException {
        try (channel) {
            Files.deleteIfExists(path);
        }
    }

    /** It is never open to more users than the file that it replaces. A new file gets the usual permissions. */
    private FileChannel create() throws IOException {
        PosixFileAttributeView own = Files.getFileAttributeView(path, PosixFileAttributeView.class);
        if (own == null || !Files.exists(target)) {
            return FileChannel.open(path, CREATE_NEW, WRITE);
        }
        PosixFileAttributes old = Files.readAttributes(target, PosixFileAttributes.class);
        FileChannel created = FileChannel.open(
                path, Set.of(CREATE_NEW, WRITE), PosixFilePermissions.asFileAttribute(old.permissions()));
        ifPossible(() -> own.setGroup(old.group()));
        ifPossible(() -> own.setPermissions(old.permissions()));
        ifPossible(() -> own.setOwner(old.owner()));
        return created;
    }

    private void deleteAbandoned(Pattern names) {
        ifPossible(() -> {
            try (DirectoryStream<Path> drafts = Files.newDirectoryStream(
                    Objects.requireNonNull(target.getParent()),
                    file -> names.matcher(file.getFileName().toString()).matches() && Files.isRegularFile(file))) {
                drafts.forEach(draft -> ifPossible(() -> deleteIfAbandoned(draft)));
            }
        });
    }

    /** An empty one may be so new that it is not locked yet. */
    private static void deleteIfAbandoned(Path draft) throws IOException {
        try (FileChannel other = FileChannel.open(draft, WRITE, LinkOption.NOFOLLOW_LINKS)) {
            if (other.size() > 0 && tryLock(other)) {
                Files.delete(draft);
            }
        }
    }

    /** Takes a byte past any end, since some systems keep other processes from writing what is locked. */
    private static boolean tryLock(FileChannel file) throws IOException {
        return file.tryLock(Long.MAX_VALUE - 1, 1, false) != null;
    }

    /** For what a user may have no right to do, or a file system no means, and the file can be written without. */
    private static void ifPossible(Team.Task task) {
        try {
            task.run();
        } catch (IOException | DirectoryIteratorException | OverlappingFileLockException refused) {
            System.getLogger("dev.heddle").log(System.Logger.Level.DEBUG, "While replacing a file", refused);
        }
    }
}
