package dev.heddle.library.file;

import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.Share;
import dev.heddle.runtime.backend.Stretches;
import dev.heddle.runtime.host.FlatBuffer;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;

/** The cells of a grid as they lie in a file, in row-major order. A process moves its share a piece at a time. */
final class StoredArray {
    static final int PIECE_BYTES = 4 << 20;

    private final long start;
    private final int[] shape;
    private final StoredCell cell;

    /** Takes a piece's cells as the file has them, and a buffer for one of their fields, which may be the same. */
    private interface PieceAction {
        void run(Box piece, ByteBuffer cells, ByteBuffer column) throws IOException;
    }

    private interface RunAction {
        void run(ByteBuffer bytes, long position) throws IOException;
    }

    StoredArray(long start, int[] shape, StoredCell cell) {
        this.start = start;
        this.shape = shape;
        this.cell = cell;
    }

    void write(Share share, FileChannel file) throws IOException {
        forEachPiece(share, (piece, cells, column) -> {
            for (StoredCell.Field field : cell.fields()) {
                share.download(field.component(), piece, FlatBuffer.over(column.order(field.order()), field.type()));
                if (isInterleaved()) {
                    int width = field.type().bytes();
                    cells.order(field.order());
                    for (int i = 0, count = (int) piece.size(); i < count; i++) {
                        copy(column, i * width, cells, i * cell.bytes() + field.offset(), width);
                    }
                }
            }
            forEachRun(piece, cells, (bytes, position) -> Channels.write(file, bytes, position));
        });
    }

    void read(FileChannel file, Share share) throws IOException {
        forEachPiece(share, (piece, cells, column) -> {
            forEachRun(piece, cells, (bytes, position) -> Channels.read(file, bytes, position));
            for (StoredCell.Field field : cell.fields()) {
                column.order(field.order());
                if (isInterleaved()) {
                    int width = field.type().bytes();
                    cells.order(field.order());
                    for (int i = 0, count = (int) piece.size(); i < count; i++) {
                        copy(cells, i * cell.bytes() + field.offset(), column, i * width, width);
                    }
                }
                if (field.member().type().isEnum()) {
                    requireOrdinals(field, column, (int) piece.size());
                }
                share.upload(FlatBuffer.over(column, field.type()), field.component(), piece);
            }
        });
    }

    private boolean isInterleaved() {
        return cell.fields().get(0).type().bytes() < cell.bytes();
    }

    private void forEachPiece(Share share, PieceAction action) throws IOException {
        long largest = share.boxes().stream().mapToLong(Box::size).max().orElse(0);
        int most = (int) Math.min(largest, PIECE_BYTES / cell.bytes());
        ByteBuffer cells = ByteBuffer.allocate(most * cell.bytes());
        ByteBuffer column = isInterleaved() ? ByteBuffer.allocate(most * Math.min(Long.BYTES, cell.bytes())) : cells;
        for (Box box : share.boxes()) {
            Stretches pieces = new Stretches(box, most);
            for (long piece = 0; piece < pieces.count(); piece++) {
                action.run(pieces.get(piece), cells, column);
            }
        }
    }

    /** A run is as many cells of the piece as follow each other in the file. */
    private void forEachRun(Box piece, ByteBuffer cells, RunAction action) throws IOException {
        int length = 1;
        for (int axis = shape.length - 1; axis >= 0; axis--) {
            length *= piece.extent(axis);
            if (piece.extent(axis) < shape[axis]) {
                break;
            }
        }
        int bytes = length * cell.bytes();
        Stretches runs = new Stretches(piece, length);
        for (int run = 0; run < runs.count(); run++) {
            action.run(cells.slice(run * bytes, bytes), position(runs.get(run)));
        }
    }

    private long position(Box run) {
        long number = 0;
        for (int axis = 0; axis < shape.length; axis++) {
            number = number * shape[axis] + run.lower(axis);
        }
        return start + number * cell.bytes();
    }

    private static void copy(ByteBuffer source, int from, ByteBuffer target, int to, int width) {
        switch (width) {
            case Long.BYTES -> target.putLong(to, source.getLong(from));
            case Integer.BYTES -> target.putInt(to, source.getInt(from));
            case Short.BYTES -> target.putShort(to, source.getShort(from));
            default -> target.put(to, source.get(from));
        }
    }

    private static void requireOrdinals(StoredCell.Field field, ByteBuffer column, int count) throws IOException {
        Class<?> type = field.member().type();
        int constants = type.getEnumConstants().length;
        for (int i = 0; i < count; i++) {
            int ordinal = column.getInt(i * Integer.BYTES);
            if (ordinal < 0 || ordinal >= constants) {
                throw new IOException("its field " + field.name() + " holds " + ordinal + ", which is no ordinal of "
                        + type.getSimpleName());
            }
        }
    }
}
