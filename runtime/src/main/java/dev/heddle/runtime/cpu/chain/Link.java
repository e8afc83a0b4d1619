package dev.heddle.runtime.cpu.chain;

import dev.heddle.runtime.backend.Command;
import dev.heddle.runtime.backend.Launch;
import dev.heddle.runtime.backend.Sites;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.cpu.storage.HeapStorage;
import dev.heddle.runtime.fusion.Footing;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A command on the storage that really holds its cells. Equal calls of different steps share one, and so all that is planned for it. */
final class Link {
    final Command command;
    final @Nullable Sites sites;
    private @Nullable Footing footing;

    Link(Command command, Engine engine) {
        this.command = command;
        this.sites = command instanceof Command.Run run ? sites(run.launch(), engine) : null;
    }

    boolean mayFuse() {
        return whyAlone().isEmpty();
    }

    /** Why it is not cut into boxes, if it is not. A tile has too few of a sweep's lines to keep its vectors and memory busy. */
    Optional<String> whyAlone() {
        if (command instanceof Command.OfKernel kernel
                && kernel.launch().descriptor().kind().isSweep()) {
            return Optional.of("it is a sweep, which is quicker with all its lines at once");
        }
        return command instanceof Command.Steps
                ? Optional.of("it takes several steps, or takes them on views, and has a wavefront of its own")
                : Optional.empty();
    }

    Footing footing() {
        if (footing == null) {
            footing = Footing.of(command, sites, storage -> ((HeapStorage) storage).shape());
        }
        return footing;
    }

    /** Of the largest of a command's views, or of a cell there for each element. That is known without its footprint. */
    static long bytes(Command command) {
        long elements = command instanceof Command.OfKernel kernel
                ? kernel.launch().space().size()
                : Long.MAX_VALUE;
        long most = 0;
        for (View view : views(command)) {
            most = Math.max(most, Math.min(elements, view.size()) * view.type().bytes());
        }
        return most;
    }

    static List<View> views(Command command) {
        List<View> views = new ArrayList<>(command.read());
        for (View output : command.written()) {
            if (output != null) {
                views.add(output);
            }
        }
        return views;
    }

    String name() {
        return command instanceof Command.OfKernel kernel
                ? kernel.launch().descriptor().name()
                : command instanceof Command.Fill ? "fill" : "copy";
    }

    boolean isSameCall(Launch other) {
        if (!(command instanceof Command.Run run)) {
            return false;
        }
        Launch own = run.launch();
        return own.kernel().equals(other.kernel())
                && own.space().contains(other.space())
                && other.space().contains(own.space())
                && Arrays.equals(own.scalars(), other.scalars())
                && areSame(own.arrays(), other.arrays())
                && areSame(own.outputs(), other.outputs());
    }

    private static boolean areSame(List<? extends @Nullable View> own, List<? extends @Nullable View> other) {
        for (int i = 0; i < own.size(); i++) {
            View one = own.get(i);
            View two = other.get(i);
            if (one == null ? two != null : (two == null || !one.sameCells(two))) {
                return false;
            }
        }
        return true;
    }

    private static @Nullable Sites sites(Launch launch, Engine engine) {
        Sites sites = launch.arrays().isEmpty()
                ? null
                : engine.sites(launch.arrays().get(0).storage());
        return sites != null
                        && launch.space().size() == sites.anchors().length
                        && !launch.outputs().contains(null)
                ? sites
                : null;
    }
}
