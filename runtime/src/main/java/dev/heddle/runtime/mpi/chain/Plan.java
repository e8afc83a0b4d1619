package dev.heddle.runtime.mpi.chain;

import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.Storage;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.fusion.Footing;
import dev.heddle.runtime.fusion.Reach;
import dev.heddle.runtime.fusion.Skew;
import dev.heddle.runtime.mpi.grid.Boxes;
import dev.heddle.runtime.mpi.grid.Placement;
import dev.heddle.runtime.mpi.grid.SplitStorage;
import dev.heddle.runtime.mpi.halo.DeepSteps;
import dev.heddle.runtime.mpi.halo.Reads;
import dev.heddle.runtime.mpi.job.Node;
import dev.heddle.runtime.mpi.points.Visit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The links that share one exchange. Their <i>fields</i> are the grids that are cut like the first link's, or are slabs of
 * those, and are read near each element. Any other array is small, stays as it is during the chain, and is read from a copy that
 * every process has.
 */
final class Plan {
    /** A zone copies each field in and out, which costs about as much as so many links. */
    private static final double LINKS_PER_COPY = 2;

    /** Each process gets a copy of an array that is no field only if that is this much smaller than a block, or tiny. */
    private static final int SMALL_SHARE = 4;

    private static final int TINY_CELLS = 1 << 12;

    final List<Entry> entries = new ArrayList<>();

    /** For each cut axis. */
    final List<Margins> margins;

    /** In the order of their first use. */
    final Map<SplitStorage, Field> fields = new LinkedHashMap<>();

    private final Node node;
    private final SplitStorage lead;

    /** Of the lead's frame. */
    private final double cells;

    private final Set<SplitStorage> tables = new HashSet<>();
    private final Set<SplitStorage> sampled = new HashSet<>();
    private double work;
    private double widest;

    /** A link, and how it lies along each cut axis. */
    record Entry(Link link, List<Link.Operand> fields, List<Fit> fits) {}

    /** What a chain does with a field. */
    static final class Field {
        /** The hull of all views of it. */
        Box hull;

        boolean isWritten;

        /** Whether the chain writes all of it before it reads any, so that its old cells need not travel. */
        boolean isReplaced;

        Field(Box hull) {
            this.hull = hull;
        }
    }

    /** Has no links yet, but lines up all that it may be offered. */
    private Plan(List<Link> links, Node node) {
        this.node = node;
        lead = links.get(0).lead().grid();
        cells = IntStream.range(0, lead.whole().rank())
                .mapToDouble(lead.blocks()::frame)
                .reduce(1, (a, b) -> a * b);
        List<Footing> calls = links.stream().map(Link::footing).toList();
        Set<Storage> contested = new HashSet<>();
        links.forEach(link -> fieldsOf(link).forEach(field -> contested.add(field.grid())));
        margins = IntStream.range(0, lead.blocks().cutAxes().length)
                .mapToObj(axis ->
                        new Margins(axis, new Skew(calls, contested, call -> indexAlong(links.get(call), axis), true)))
                .toList();
    }

    /** How many of the first links are best run together. */
    static int longest(List<Link> links, Node node) {
        Plan plan = new Plan(links, node);
        int count = 0;
        while (count < links.size() && plan.add(links.get(count)) && plan.isWorthIt()) {
            count++;
        }
        return count;
    }

    /** Takes the same links, and no more than that many. */
    static Plan of(List<Link> links, int count, Node node) {
        Plan plan = new Plan(links, node);
        links.subList(0, count).forEach(plan::add);
        return plan;
    }

    /** The plan is of no use after a link is refused. */
    private boolean add(Link link) {
        int call = entries.size();
        List<Link.Operand> own = fieldsOf(link);
        List<Fit> fits = new ArrayList<>();
        for (int axis = 0; axis < margins.size(); axis++) {
            Fit.of(link, own, margins.get(axis).skew, call, axis).ifPresent(fits::add);
        }
        if (fits.size() < margins.size() || !own.contains(link.lead()) || !addOthers(link, own)) {
            return false;
        }
        for (Link.Operand operand : own) {
            Box hull = Placement.of(operand.view()).orElseThrow().hull();
            boolean isNew = !fields.containsKey(operand.grid());
            Field field = fields.computeIfAbsent(operand.grid(), first -> new Field(hull));
            field.hull = Boxes.hull(field.hull, hull);
            field.isWritten |= operand.access().writes();
            field.isReplaced |= isNew
                    && link.visit() == null
                    && link.footing().space().size() == operand.grid().size()
                    && own.stream()
                            .noneMatch(any -> any.grid().equals(operand.grid())
                                    && !any.access().writes());
        }
        entries.add(new Entry(link, own, fits));
        double size = (double) link.footing().space().size() / cells;
        work += link.visit() == null ? size : 0;
        widest = Math.max(widest, size);
        for (int axis = 0; axis < margins.size(); axis++) {
            margins.get(axis).add(call, link, fits.get(axis));
        }
        return margins.stream().allMatch(Margins::hasOnePeriod)
                && tables.stream().noneMatch(table -> sampled.contains(table) || isWritten(table))
                && sampled.stream().noneMatch(fields::containsKey);
    }

    private boolean addOthers(Link link, List<Link.Operand> own) {
        Visit visit = link.visit();
        Reads reads = link.reads();
        if (visit != null) {
            visit.tables().forEach(table -> tables.add(SplitStorage.of(table)));
            (visit.samples() ? sampled : tables).add(SplitStorage.of(visit.series()));
            // The columns that a process handles are worked out once for each table.
            return entries.stream()
                    .map(entry -> entry.link.visit())
                    .noneMatch(other -> other != null
                            && other.tables().get(0).storage()
                                    == visit.tables().get(0).storage()
                            && !liesLike(other.field(), visit.field()));
        }
        long most = Math.max(TINY_CELLS, (long) cells / node.processes() / SMALL_SHARE);
        for (View table : reads == null ? List.<View>of() : copied(reads, own)) {
            tables.add(SplitStorage.of(table));
            if (table.size() > most
                    || table.size() * table.type().bytes() > node.settings().gatherBytes()) {
                return false;
            }
        }
        return link.operands().stream().allMatch(operand -> operand.array() >= 0 || own.contains(operand));
    }

    /** The arrays that a kernel reads from copies. */
    static List<View> copied(Reads reads, List<Link.Operand> fields) {
        List<View> arrays = reads.launch().arrays();
        return IntStream.range(0, arrays.size())
                .filter(array -> isCopied(reads, fields, array))
                .mapToObj(arrays::get)
                .toList();
    }

    static boolean isCopied(Reads reads, List<Link.Operand> fields, int array) {
        return reads.isRead(array) && fields.stream().noneMatch(field -> field.array() == array);
    }

    /**
     * A chain costs an exchange and the copies once, and each of its links costs both halos at every cut. The sum for each link is
     * least where the two are equal.
     */
    private boolean isWorthIt() {
        double halosPerLink = 0;
        int neighbours = 1;
        for (int axis = 0; axis < margins.size(); axis++) {
            Margins along = margins.get(axis);
            int count = lead.blocks().count(lead.blocks().cutAxes()[axis]);
            double rows = Math.max(1.0, (double) Margins.frame(lead, axis) / count);
            int ends = along.wraps() || count > 2 ? 2 : 1;
            int depth = node.settings().depth();
            if (along.halos() > 2 * rows || (depth > 0 && along.halos() > 2L * depth * Math.max(1, along.reach()))) {
                return false;
            }
            halosPerLink += ends * (double) along.halos() / rows;
            neighbours *= ends + 1;
        }
        double exchange = (neighbours - 1) * DeepSteps.EXCHANGE_IN_CELLS * node.processes() / cells;
        double copies = fields.keySet().stream()
                .mapToDouble(grid -> Math.min(1, grid.size() / cells))
                .sum();
        return node.settings().depth() > 0 || work * halosPerLink <= LINKS_PER_COPY * widest * copies + exchange;
    }

    private boolean isWritten(SplitStorage grid) {
        Field field = fields.get(grid);
        return field != null && field.isWritten;
    }

    private List<Link.Operand> fieldsOf(Link link) {
        Reads reads = link.reads();
        return (link.visit() == null ? link.operands().stream() : Stream.of(link.lead()))
                .filter(operand -> isCutLikeLead(operand.grid())
                        && Placement.of(operand.view()).isPresent()
                        && !(reads != null && operand.array() >= 0 && reads.isWhole(operand.array())))
                .toList();
    }

    private boolean isCutLikeLead(SplitStorage grid) {
        int[] axes = grid.blocks().cutAxes();
        int[] ofLead = lead.blocks().cutAxes();
        return axes.length == ofLead.length
                && IntStream.range(0, axes.length).allMatch(axis -> {
                    int extent = Margins.frame(lead, axis);
                    return grid.blocks().count(axes[axis]) == lead.blocks().count(ofLead[axis])
                            && Math.abs(Margins.frame(grid, axis) - extent) <= extent / 8 + 2;
                });
    }

    private int indexAlong(Link link, int axis) {
        Link.Operand own = link.lead();
        return isCutLikeLead(own.grid())
                ? own.access().axes().get(own.grid().blocks().cutAxes()[axis]).index()
                : Reach.NONE;
    }

    private static boolean liesLike(View one, View other) {
        SplitStorage grid = SplitStorage.of(one);
        return Arrays.equals(
                        grid.whole().shape(), SplitStorage.of(other).whole().shape())
                && one.sameCells(other.at(grid, other.offset()))
                && Arrays.equals(
                        grid.blocks().cutAxes(), SplitStorage.of(other).blocks().cutAxes());
    }
}
