package dev.heddle.runtime.backend;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A call of a {@link Backend} that a batch has held back. */
public sealed interface Command {
    void runOn(Backend backend);

    default List<View> read() {
        return List.of();
    }

    /** The views of which it writes some cells, and null for each result that is discarded. */
    List<? extends @Nullable View> written();

    /** The same call on other views of the same shapes. */
    Command on(UnaryOperator<View> views);

    /** The first command of a list that failed. All before it have run, and what it and the later ones write is unspecified. */
    record Failed(int position, RuntimeException failure) {}

    /** One that runs a kernel. */
    sealed interface OfKernel extends Command {
        Launch launch();

        @Override
        default List<View> read() {
            return launch().arrays();
        }

        @Override
        default List<@Nullable View> written() {
            return launch().outputs();
        }
    }

    /** {@link Backend#run}. */
    record Run(Launch launch) implements OfKernel {
        @Override
        public void runOn(Backend backend) {
            backend.run(launch);
        }

        @Override
        public Run on(UnaryOperator<View> views) {
            return new Run(launch.on(views));
        }
    }

    /** {@link Backend#steps}. */
    record Steps(Launch launch, int steps) implements OfKernel {
        @Override
        public void runOn(Backend backend) {
            backend.steps(launch, steps);
        }

        @Override
        public Steps on(UnaryOperator<View> views) {
            return new Steps(launch.on(views), steps);
        }
    }

    /** {@link Backend#reduce}, which is always the last of its list. */
    record Reduce(Launch launch, Consumer<long[]> result) implements OfKernel {
        @Override
        public void runOn(Backend backend) {
            result.accept(backend.reduce(launch));
        }

        @Override
        public Reduce on(UnaryOperator<View> views) {
            return new Reduce(launch.on(views), result);
        }
    }

    /** {@link Backend#fill}. */
    record Fill(View target, long bits) implements Command {
        @Override
        public void runOn(Backend backend) {
            backend.fill(target, bits);
        }

        @Override
        public List<View> written() {
            return List.of(target);
        }

        @Override
        public Fill on(UnaryOperator<View> views) {
            return new Fill(views.apply(target), bits);
        }
    }

    /** {@link Backend#copy}. */
    record Copy(View source, View target) implements Command {
        @Override
        public void runOn(Backend backend) {
            backend.copy(source, target);
        }

        @Override
        public List<View> read() {
            return List.of(source);
        }

        @Override
        public List<View> written() {
            return List.of(target);
        }

        @Override
        public Copy on(UnaryOperator<View> views) {
            return new Copy(views.apply(source), views.apply(target));
        }
    }

    /** {@link Backend#move}. */
    record Move(View temporary, View target, Box cells) implements Command {
        @Override
        public void runOn(Backend backend) {
            backend.move(temporary, target, cells);
        }

        @Override
        public List<View> written() {
            return List.of(temporary, target);
        }

        @Override
        public Move on(UnaryOperator<View> views) {
            return new Move(views.apply(temporary), views.apply(target), cells);
        }
    }

    /** {@link Backend#free}, which runs even after a failure. */
    record Free(Storage storage) implements Command {
        @Override
        public void runOn(Backend backend) {
            backend.free(storage);
        }

        @Override
        public List<View> written() {
            return List.of();
        }

        @Override
        public Free on(UnaryOperator<View> views) {
            return this;
        }
    }

    /** Runs commands one after another, as {@link Backend#runAll} may. */
    static Optional<Failed> runInTurn(List<Command> commands, Backend backend) {
        Failed failed = null;
        for (int position = 0; position < commands.size(); position++) {
            Command command = commands.get(position);
            try {
                if (failed == null || command instanceof Free) {
                    command.runOn(backend);
                }
            } catch (RuntimeException | OutOfMemoryError e) {
                failed = failed != null ? failed : new Failed(position, Heap.explained("a call in a batch", e));
            }
        }
        return Optional.ofNullable(failed);
    }
}
