package dev.heddle.runtime.gpu.memory;

import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.driver.Arguments;
import dev.heddle.runtime.driver.CommandQueue;
import dev.heddle.runtime.driver.Context;
import dev.heddle.runtime.driver.Dim3;
import dev.heddle.runtime.driver.EntryPoint;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import java.util.Optional;

/**
 * The kernel that packs and unpacks halos. A driver's own copies take a call for each plane of a box, and are slow on the short
 * rows of a face across the last axis.
 */
public final class BoxCopier {
    /** As in the source. */
    private static final int THREADS = 256;

    private static final int AXES = 4;

    private final EntryPoint point;

    private BoxCopier(EntryPoint point) {
        this.point = point;
    }

    /** Empty if the vendor's run-time compiler is not installed. */
    public static Optional<BoxCopier> compile(Context context) {
        try (InputStream in = Objects.requireNonNull(BoxCopier.class.getResourceAsStream("copy_box.cu"))) {
            return context.compile("copy_box", new String(in.readAllBytes(), StandardCharsets.UTF_8))
                    .map(program -> new BoxCopier(program.entryPoint("copy_box")));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Whether it is worth a launch for some placed views, and can number their cells. */
    public static boolean suits(View source, View target) {
        return !(source.isContiguous() && target.isContiguous())
                && target.rank() <= AXES
                && target.size() <= Integer.MAX_VALUE / 2;
    }

    public void copy(CommandQueue queue, View source, View target) {
        View from = source.withRank(AXES);
        View to = target.withRank(AXES);
        int width = to.type().bytes();
        int cells = (int) to.size();
        Arguments arguments = new Arguments()
                .addBuffer(GpuStorage.of(from).buffer())
                .addBuffer(GpuStorage.of(to).buffer())
                .addLong(from.offset() * width)
                .addLong(to.offset() * width);
        for (int axis = 0; axis < AXES; axis++) {
            arguments.addLong(from.stride(axis) * width).addLong(to.stride(axis) * width);
        }
        for (int axis = 1; axis < AXES; axis++) {
            arguments.addInt(to.extent(axis));
        }
        queue.launch(
                point,
                Dim3.of((cells - 1) / THREADS + 1),
                Dim3.of(THREADS),
                arguments.addInt(cells).addInt(width));
    }
}
