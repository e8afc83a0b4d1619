package dev.heddle.runtime.mpi.halo;

import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.CellsRead;
import dev.heddle.runtime.backend.Launch;
import dev.heddle.runtime.backend.Span;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.format.Sides;
import dev.heddle.runtime.format.Split;
import dev.heddle.runtime.format.Split.Band;
import dev.heddle.runtime.mpi.grid.Shares;
import dev.heddle.runtime.mpi.job.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Decides what a launch reads of its arrays along one index: halos, windows with origins of their own, or all of an axis. */
public final class Along {
    /** A halo may reach this far in any array. One that reaches further must leave out half of its array. */
    private static final int ANY_REACH = 1024;

    /** Leaves room to add a few halos to an index. */
    private static final int HALOS_OF_ROOM = 4;

    private final Launch launch;
    private final int steps;
    private final Split.Cut cut;
    private final int index;
    private final List<Halo> halos = new ArrayList<>();
    private final List<Band> roaming = new ArrayList<>();

    /** The arrays that have a band, but are needed whole in this call, with the reason for each. */
    private final Map<Integer, String> unbanded = new TreeMap<>();

    /**
     * An array whose window starts at the common origin.
     *
     * @param before with {@code after}, how far from the index a subscript can be in this call; neither is negative
     */
    public record Halo(Band band, int before, int after) {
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

    Along(Launch launch, int steps, Split.Cut cut, CellsRead cells, Node node) {
        this.launch = launch;
        this.steps = steps;
        this.cut = cut;
        this.index = cut.index();
        addHalos(cells);
        for (Band band : cut.bands()) {
            if (!band.isNear() && (index == 0 ? isNeededWhole(band, node) : isFarFlung(band))) {
                unbanded.put(band.array(), "one process may read all of its rows in this call");
            } else if (!band.isNear()) {
                roaming.add(band);
            }
        }
    }

    public int index() {
        return index;
    }

    public Split.Cut cut() {
        return cut;
    }

    /** How far before an element the furthest halo starts. */
    public int before() {
        return halos.stream().mapToInt(Halo::before).max().orElse(0);
    }

    /** Whether the index can count from any origin. */
    public boolean isMovable() {
        return unbanded.isEmpty() && !cut.pinned() && launch.space().lower(index) >= 0;
    }

    List<Halo> halos() {
        return halos;
    }

    /** The arrays whose windows have origins of their own. */
    List<Band> roaming() {
        return roaming;
    }

    Map<Integer, String> unbanded() {
        return unbanded;
    }

    View array(Band band) {
        return launch.arrays().get(band.array());
    }

    Sides sides(Band band) {
        return launch.descriptor().arrays().get(band.array()).edges().get(band.axis());
    }

    /** What a box of the index space reads of a roaming array. */
    Window window(Band band, Box box) {
        return Window.serving(array(band), band.axis(), sides(band), subscripts(band, box));
    }

    /** They share an origin, so if one array cannot have a halo, none can. */
    private void addHalos(CellsRead cells) {
        List<Band> near = cut.bands().stream().filter(Band::isNear).toList();
        for (Band band : near) {
            Span offsets = cells.offsets(band.array(), band.axis(), index);
            long after = Math.max(0, offsets.max());
            long before = Math.max(Math.max(0, -offsets.min()), reachBack(band, after));
            Optional<String> obstacle = obstacle(band, Math.max(offsets.magnitude(), before));
            if (obstacle.isPresent()) {
                halos.clear();
                near.forEach(any -> unbanded.put(any.array(), obstacle.get()));
                return;
            }
            halos.add(new Halo(band, (int) before, (int) after));
        }
    }

    /** How far before an element lie the rows that the upper edge shows it, where its window must hold that edge. */
    private long reachBack(Band band, long after) {
        Sides sides = sides(band);
        long outside =
                Math.max(0, (long) launch.space().upper(index) - array(band).extent(band.axis()));
        return sides.arePlain() ? 0 : Sides.reflects(sides.upper()) ? after + 2 * outside : outside;
    }

    private Optional<String> obstacle(Band band, long reach) {
        String name = launch.descriptor().indices().get(index).name();
        long limit = Integer.MAX_VALUE - HALOS_OF_ROOM * Math.max(reach, ANY_REACH);
        boolean isFar = isFar(band, reach);
        if (launch.space().lower(index) < 0 || (!isFar && launch.space().upper(index) > limit)) {
            return Optional.of("the region takes " + name + " outside 0 to " + (isFar ? Integer.MAX_VALUE : limit));
        }
        return isFar
                ? Optional.of("in this call a subscript of "
                        + launch.descriptor().arrays().get(band.array()).name() + " may be " + reach
                        + " from the first index, " + name)
                : Optional.empty();
    }

    private boolean isFar(Band band, long reach) {
        return reach > Math.max(ANY_REACH, array(band).extent(band.axis()) / 2);
    }

    /** Whether the elements at one place along the index read further apart than a halo may reach. */
    private boolean isFarFlung(Band band) {
        Box space = launch.space();
        int middle = space.lower(index) + space.extent(index) / 2;
        return isFar(
                band, subscripts(band, space.with(index, middle, middle + 1)).width());
    }

    /** An array that is too large to gather still gets windows if they are no wider than halos may be. */
    private boolean isNeededWhole(Band band, Node node) {
        View array = array(band);
        boolean fits = array.size() * array.type().bytes() <= node.settings().gatherBytes();
        Shares shares = Shares.even(launch.space(), 1, node);
        return IntStream.range(0, node.processes())
                .mapToObj(shares::of)
                .anyMatch(share -> !share.isEmpty()
                        && window(band, share).extent() == array.extent(band.axis())
                        && (fits || subscripts(band, share).width() > share.extent(0) + 2L * ANY_REACH));
    }

    private Span subscripts(Band band, Box box) {
        return new CellsRead(launch.descriptor(), launch.arrays(), launch.scalars(), box, steps)
                .subscripts(band.array(), band.axis());
    }
}
