package dev.heddle.runtime.mpi;

import dev.heddle.runtime.backend.CellsRead;
import dev.heddle.runtime.backend.Launch;
import dev.heddle.runtime.backend.Span;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.backend.Windows;
import dev.heddle.runtime.format.KernelDescriptor;
import dev.heddle.runtime.format.Sides;
import dev.heddle.runtime.format.Split;
import dev.heddle.runtime.format.Split.Band;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Decides which arrays of a launch a process needs some rows of, and which it needs whole. */
final class Reads {
    /** A halo may reach this far in any array. One that reaches further must leave out half of its array. */
    private static final int ANY_REACH = 1024;

    /** Leaves room to add a few halos to an index. */
    private static final int HALOS_OF_ROOM = 4;

    private final Launch launch;
    private final int steps;
    private final Split split;
    private final List<Halo> halos = new ArrayList<>();
    private final List<Band> roaming = new ArrayList<>();

    /** With the reason for each. */
    private final Map<Integer, String> whole = new TreeMap<>();

    /**
     * An array whose window starts at the common origin.
     *
     * @param before with {@code after}, how far from the first index a subscript can be in this call; neither is negative
     */
    record Halo(Band band, int before, int after) {
        int array() {
            return band.array();
        }

        int axis() {
            return band.axis();
        }

        int reach() {
            return Math.max(before, after);
        }
    }

    /** Refuses a launch, of so many steps, that needs too large an array whole. */
    Reads(Launch launch, int steps, Node node) {
        this.launch = launch;
        this.steps = steps;
        this.split = launch.descriptor().split();
        split.whole().forEach(array -> whole.put(array, whyWhole(array)));
        addHalos();
        for (Band band : split.bands()) {
            if (!band.isNear() && isNeededWhole(band, node)) {
                whole.put(band.array(), "one process may read all of its rows in this call");
            } else if (!band.isNear()) {
                roaming.add(band);
            }
        }
        whole.forEach((array, reason) -> {
            View view = launch.arrays().get(array);
            requireSmall(
                    launch,
                    node.settings(),
                    name(array) + " " + Arrays.toString(view.shape()),
                    view.size() * view.type().bytes(),
                    reason);
        });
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

    List<Halo> halos() {
        return halos;
    }

    /** The arrays whose windows have origins of their own. */
    List<Band> roaming() {
        return roaming;
    }

    View array(Halo halo) {
        return array(halo.band);
    }

    Sides sides(Halo halo) {
        return sides(halo.band);
    }

    /** What some rows of the index space read of a roaming array. */
    Window window(Band band, Rows rows) {
        return Window.serving(array(band), band.axis(), sides(band), subscripts(band, rows));
    }

    /** Whether the first index counts from the halos' origin. */
    boolean movesIndex() {
        return !halos.isEmpty() && !split.pinned();
    }

    /** This process's arrays, but for the banded ones, whose places are for their windows. */
    List<View> gather(Node node, Scratch scratch) {
        List<View> arrays = new ArrayList<>(launch.arrays());
        for (int array = 0; array < arrays.size(); array++) {
            View view = arrays.get(array);
            int position = array;
            if (whole.containsKey(array)) {
                arrays.set(array, SplitStorage.of(view).replicas().copyOf(view, node));
            } else if (split.bands().stream().noneMatch(band -> band.array() == position)) {
                arrays.set(array, View.dense(scratch.grid(view.type(), 1).storage(), view.shape()));
            }
        }
        return arrays;
    }

    /**
     * The scalars for arrays among which are windows.
     *
     * @param origin of the halos
     * @param rows for which the roaming arrays got their windows
     */
    long[] scalars(List<View> arrays, int origin, Rows rows) {
        long[] scalars = launch.scalars().clone();
        if (!halos.isEmpty()) {
            split.origin().ifPresent(scalar -> scalars[scalar] = origin);
        }
        for (Band band : roaming) {
            scalars[band.origin().orElseThrow()] = window(band, rows).origin();
        }
        for (Band band : split.bands()) {
            int hidden =
                    array(band).extent(band.axis()) - arrays.get(band.array()).extent(band.axis());
            band.hiddenRows().ifPresent(scalar -> scalars[scalar] = hidden);
        }
        return scalars;
    }

    /** Takes what {@link #scalars} does, and the extent at which the first index wraps or else 0. */
    Windows windows(int origin, Rows rows, int period) {
        List<Windows.Window> windows = new ArrayList<>();
        halos.forEach(halo -> windows.add(startingAt(halo.band, origin)));
        roaming.forEach(band -> windows.add(startingAt(band, window(band, rows).origin())));
        return new Windows(movesIndex() ? origin : 0, period, windows);
    }

    private Windows.Window startingAt(Band band, int origin) {
        return new Windows.Window(band.array(), band.axis(), origin, array(band).extent(band.axis()));
    }

    /** They share an origin, so if one array cannot have a halo, none can. */
    private void addHalos() {
        CellsRead cells = new CellsRead(launch, steps);
        List<Band> near = split.bands().stream().filter(Band::isNear).toList();
        for (Band band : near) {
            Span offsets = cells.offsets(band.array(), band.axis(), 0);
            long after = Math.max(0, offsets.max());
            long before = Math.max(Math.max(0, -offsets.min()), reachBack(band, after));
            Optional<String> obstacle = obstacle(band, Math.max(offsets.magnitude(), before));
            if (obstacle.isPresent()) {
                halos.clear();
                near.forEach(any -> whole.put(any.array(), obstacle.get()));
                return;
            }
            halos.add(new Halo(band, (int) before, (int) after));
        }
    }

    /** How far before an element lie the rows that the upper edge shows it, where its window must hold that edge. */
    private long reachBack(Band band, long after) {
        Sides sides = sides(band);
        long outside = Math.max(0, (long) launch.space().upper(0) - array(band).extent(band.axis()));
        return sides.arePlain() ? 0 : Sides.reflects(sides.upper()) ? after + 2 * outside : outside;
    }

    private Optional<String> obstacle(Band band, long reach) {
        long limit = Integer.MAX_VALUE - HALOS_OF_ROOM * Math.max(reach, ANY_REACH);
        boolean isFar = reach > Math.max(ANY_REACH, array(band).extent(band.axis()) / 2);
        if (launch.space().lower(0) < 0 || (!isFar && launch.space().upper(0) > limit)) {
            return Optional.of(
                    "the region takes " + firstIndex() + " outside 0 to " + (isFar ? Integer.MAX_VALUE : limit));
        }
        return isFar
                ? Optional.of("in this call a subscript of " + name(band.array()) + " may be " + reach
                        + " from the first index, " + firstIndex())
                : Optional.empty();
    }

    /** An array that is too large to gather still gets windows if they are no wider than halos may be. */
    private boolean isNeededWhole(Band band, Node node) {
        View array = array(band);
        boolean fits = array.size() * array.type().bytes() <= node.settings().gatherBytes();
        Cuts cuts = Cuts.even(Rows.of(launch.space()), node.processes());
        return IntStream.range(0, node.processes())
                .mapToObj(cuts::of)
                .anyMatch(share -> !share.isEmpty()
                        && window(band, share).extent() == array.extent(band.axis())
                        && (fits || subscripts(band, share).width() > share.count() + 2L * ANY_REACH));
    }

    private Span subscripts(Band band, Rows rows) {
        return new CellsRead(launch.descriptor(), launch.arrays(), launch.scalars(), rows.across(launch.space()), steps)
                .subscripts(band.array(), band.axis());
    }

    private View array(Band band) {
        return launch.arrays().get(band.array());
    }

    private Sides sides(Band band) {
        return launch.descriptor().arrays().get(band.array()).edges().get(band.axis());
    }

    private String whyWhole(int array) {
        return split.pinned() && launch.descriptor().arrays().get(array).access() != KernelDescriptor.Access.ANYWHERE
                ? "the kernel reads another array both near " + firstIndex() + " and elsewhere"
                : "its subscripts do not all follow the first index, " + firstIndex()
                        + " (for a boundary, use @Boundary)";
    }

    private String name(int array) {
        return launch.descriptor().arrays().get(array).name();
    }

    private String firstIndex() {
        return launch.descriptor().indices().get(0).name();
    }
}
