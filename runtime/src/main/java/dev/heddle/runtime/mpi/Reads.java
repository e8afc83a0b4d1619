package dev.heddle.runtime.mpi;

import dev.heddle.annotations.Edge;
import dev.heddle.runtime.backend.Launch;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.format.KernelDescriptor;
import dev.heddle.runtime.format.Split;
import dev.heddle.runtime.format.Split.Band;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** Decides which arrays of a launch a process needs some rows of, and which it needs whole. */
final class Reads {
    private final Launch launch;
    private final Split split;
    private final List<Band> bands;
    private final List<Integer> whole;

    /** Refuses a launch that needs too large an array whole. */
    Reads(Launch launch, MpiSettings settings) {
        this.launch = launch;
        this.split = launch.descriptor().split();
        Optional<String> obstacle = obstacle();
        bands = obstacle.isEmpty() ? split.bands() : List.of();
        whole = obstacle.isEmpty()
                ? split.whole()
                : Stream.concat(split.whole().stream(), split.bands().stream().map(Band::array))
                        .toList();
        for (int array : whole) {
            View view = launch.arrays().get(array);
            requireSmall(
                    launch,
                    settings,
                    launch.descriptor().arrays().get(array).name() + " " + Arrays.toString(view.shape()),
                    view.size() * view.type().bytes(),
                    split.whole().contains(array) ? whyWhole(array) : obstacle.orElseThrow());
        }
    }

    static void requireSmall(Launch launch, MpiSettings settings, String what, long bytes, String reason) {
        if (bytes > settings.gatherBytes()) {
            throw new IllegalArgumentException(String.format(
                    Locale.ROOT,
                    "%s: cannot be split between processes. Each would need all of %s, since %s. That is %d bytes, and"
                            + " %s allows %d MiB",
                    launch.descriptor().name(),
                    what,
                    reason,
                    bytes,
                    MpiSettings.GATHER_PROPERTY,
                    settings.gatherMebibytes()));
        }
    }

    Launch launch() {
        return launch;
    }

    List<Band> bands() {
        return bands;
    }

    View array(Band band) {
        return launch.arrays().get(band.array());
    }

    Edge edge(Band band) {
        return launch.descriptor().arrays().get(band.array()).edges().get(band.axis());
    }

    /** Whether the first index counts from the windows' origin. */
    boolean movesIndex() {
        return !bands.isEmpty() && !split.pinned();
    }

    /** This process's arrays, but for the banded ones, whose places are for their windows. */
    List<View> gather(Node node, Scratch scratch) {
        List<View> arrays = new ArrayList<>(launch.arrays());
        for (int array = 0; array < arrays.size(); array++) {
            View view = arrays.get(array);
            int position = array;
            if (whole.contains(array)) {
                arrays.set(array, SplitStorage.of(view).replicas().copyOf(view, node));
            } else if (bands.stream().noneMatch(band -> band.array() == position)) {
                arrays.set(array, View.dense(scratch.grid(view.type(), 1).storage(), view.shape()));
            }
        }
        return arrays;
    }

    /** The scalars for arrays among which are windows from this origin on. */
    long[] scalars(List<View> arrays, int origin) {
        long[] scalars = launch.scalars().clone();
        if (!bands.isEmpty()) {
            split.origin().ifPresent(scalar -> scalars[scalar] = origin);
        }
        for (Band band : bands) {
            int hidden =
                    array(band).extent(band.axis()) - arrays.get(band.array()).extent(band.axis());
            band.hiddenRows().ifPresent(scalar -> scalars[scalar] = hidden);
        }
        return scalars;
    }

    /** Why the compiler's bands do not hold for this launch. */
    private Optional<String> obstacle() {
        String index = firstIndex();
        if (launch.space().lower(0) < 0 || launch.space().upper(0) > Split.INDEX_LIMIT) {
            return Optional.of("the region takes " + index + " outside 0 to " + Split.INDEX_LIMIT);
        }
        for (KernelDescriptor.Dimension clamped : split.inside()) {
            if (launch.space().upper(0) > launch.arrays().get(clamped.array()).extent(clamped.axis())) {
                return Optional.of(index + " runs past the end of "
                        + launch.descriptor().arrays().get(clamped.array()).name() + ", to which the kernel clamps it");
            }
        }
        return Optional.empty();
    }

    private String whyWhole(int array) {
        return split.pinned() && launch.descriptor().arrays().get(array).access() != KernelDescriptor.Access.ANYWHERE
                ? "the kernel reads another array both near " + firstIndex() + " and elsewhere"
                : "its subscripts are not all within " + Split.MAX_REACH + " of the first index, " + firstIndex()
                        + " (for a boundary, use @Boundary)";
    }

    private String firstIndex() {
        return launch.descriptor().indices().get(0).name();
    }
}
