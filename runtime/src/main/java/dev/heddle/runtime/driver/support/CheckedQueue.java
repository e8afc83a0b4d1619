package dev.heddle.runtime.driver.support;

import dev.heddle.runtime.driver.Buffer;
import dev.heddle.runtime.driver.CommandQueue;
import dev.heddle.runtime.driver.Pinned;
import java.util.Objects;

/** The part of a queue that no vendor shapes: it checks handles and ranges. */
public abstract class CheckedQueue implements CommandQueue {
    private final OwningContext context;

    protected CheckedQueue(OwningContext context) {
        this.context = context;
    }

    protected abstract void queueFill(long target, long offset, long bytes, int width, long bits);

    protected abstract void queueCopy(long source, long sourceOffset, long target, long targetOffset, long bytes);

    protected abstract void queueRows(Rows source, Rows target, long rowBytes, long rows);

    protected abstract void queueUpload(long host, long target, long offset, int bytes);

    protected abstract void queueDownload(long source, long offset, long host, int bytes);

    @Override
    public final void fill(Buffer target, long offset, long bytes, int width, long bits) {
        context.check(target, offset, bytes);
        context.enter();
        queueFill(target.handle(), offset, bytes, width, bits);
    }

    @Override
    public final void copy(Buffer source, long sourceOffset, Buffer target, long targetOffset, long bytes) {
        context.check(source, sourceOffset, bytes);
        context.check(target, targetOffset, bytes);
        context.enter();
        queueCopy(source.handle(), sourceOffset, target.handle(), targetOffset, bytes);
    }

    @Override
    public final void copyRows(Rows source, Rows target, long rowBytes, long rows) {
        context.check(source.buffer(), source.offset(), (rows - 1) * source.pitch() + rowBytes);
        context.check(target.buffer(), target.offset(), (rows - 1) * target.pitch() + rowBytes);
        context.enter();
        // Pitches are 32-bit in the drivers, and rows that far apart are few.
        if (Math.max(source.pitch(), target.pitch()) <= Integer.MAX_VALUE) {
            queueRows(source, target, rowBytes, rows);
            return;
        }
        for (long row = 0; row < rows; row++) {
            long from = source.offset() + row * source.pitch();
            long to = target.offset() + row * target.pitch();
            queueCopy(source.buffer().handle(), from, target.buffer().handle(), to, rowBytes);
        }
    }

    @Override
    public final void upload(Pinned source, Buffer target, long offset, int bytes) {
        enterTransfer(source, target, offset, bytes);
        queueUpload(source.address(), target.handle(), offset, bytes);
    }

    @Override
    public final void download(Buffer source, long offset, Pinned target, int bytes) {
        enterTransfer(target, source, offset, bytes);
        queueDownload(source.handle(), offset, target.address(), bytes);
    }

    private void enterTransfer(Pinned host, Buffer buffer, long offset, int bytes) {
        context.check(buffer, offset, bytes);
        Objects.checkFromIndexSize(0, bytes, host.bytes().capacity());
        context.enter();
    }
}
