package dev.heddle.runtime.mpi.job;

import dev.heddle.runtime.backend.DeviceMemoryException;
import dev.heddle.runtime.backend.DeviceUnavailableException;
import dev.heddle.runtime.format.FailureSite;
import dev.heddle.runtime.mpi.link.World;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** Makes the failure of one process that of all. */
final class Failures {
    private Failures() {}

    /** The failure of the first process that has one, as an exception of the same type on every process. */
    static Optional<RuntimeException> agree(World world, Optional<RuntimeException> own) {
        byte[] text = own.map(failure -> failure.getClass().getSimpleName() + " " + failure.getMessage())
                .orElse("")
                .getBytes(StandardCharsets.UTF_8);
        List<byte[]> lengths = world.allGather(
                ByteBuffer.allocate(Integer.BYTES).putInt(text.length).array());
        for (int process = 0; process < lengths.size(); process++) {
            int length = ByteBuffer.wrap(lengths.get(process)).getInt();
            if (length > 0) {
                byte[] first = world.allGather(Arrays.copyOf(text, length)).get(process);
                RuntimeException shared = rebuilt(new String(first, StandardCharsets.UTF_8), process);
                own.ifPresent(shared::addSuppressed);
                return Optional.of(shared);
            }
        }
        return Optional.empty();
    }

    /** A kernel's failure reads as it would on one device. A device's says whose it is. */
    private static RuntimeException rebuilt(String text, int process) {
        String[] typeAndMessage = text.split(" ", 2);
        String message = typeAndMessage[1];
        String located = FailureSite.isNamedIn(message) ? message : "Process " + process + ": " + message;
        return switch (typeAndMessage[0]) {
            case "ArrayIndexOutOfBoundsException" -> new ArrayIndexOutOfBoundsException(message);
            case "IndexOutOfBoundsException" -> new IndexOutOfBoundsException(message);
            case "ArithmeticException" -> new ArithmeticException(message);
            case "IllegalArgumentException" -> new IllegalArgumentException(message);
            case "UnsupportedOperationException" -> new UnsupportedOperationException(located);
            case "DeviceMemoryException" -> new DeviceMemoryException(located, null);
            case "DeviceUnavailableException" -> new DeviceUnavailableException(located, true, null);
            default -> new IllegalStateException(located);
        };
    }
}
