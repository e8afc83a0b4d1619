package dev.heddle.processor.gpu.stencil;

import dev.heddle.annotations.Edge;
import dev.heddle.processor.gpu.tile.Patch;
import dev.heddle.processor.gpu.tile.PatchTaps;
import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.Tap;
import dev.heddle.processor.lowering.Offsets;
import dev.heddle.processor.lowering.Words;
import dev.heddle.runtime.format.Sides;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Which cells of an array a thread of {@code temporal} keeps for each time level. A <i>column</i> is a line of cells
 * along the first axis, named by its offsets from the patch's origin. The patch's own columns are computed by the
 * thread; those of its halo come from other threads.
 */
public final class Field {
    /** The planes of a column that the body reads, counted from the element's. */
    public record Span(int low, int high) {
        Span union(Span other) {
            return new Span(Math.min(low, other.low), Math.max(high, other.high));
        }
    }

    private final Array.Parameter array;
    private final List<List<Integer>> own;
    private final Map<List<Integer>, Span> halo = new LinkedHashMap<>();
    private final Span ownSpan;
    private final int haloPlane;

    public Field(Array.Parameter array, List<Tap> taps, List<Integer> patch) {
        this.array = array;
        this.own = Patch.cells(patch);
        Span inside = new Span(0, 0);
        for (Tap tap : PatchTaps.shifted(taps, patch)) {
            int plane = Offsets.of(tap).get(0);
            // Planes beyond an edge are made from those on its inner side, so both sides are kept.
            Span span = hasGhostPlanes() ? new Span(-Math.abs(plane), Math.abs(plane)) : new Span(plane, plane);
            List<Integer> column = Offsets.with(Offsets.of(tap), 0, 0);
            if (own.contains(column)) {
                inside = inside.union(span);
            } else {
                halo.merge(column, span, Span::union);
            }
        }
        this.ownSpan = inside;
        this.haloPlane = halo.values().stream().mapToInt(Span::high).reduce(0, Math::max);
    }

    public Array.Parameter array() {
        return array;
    }

    /** Whether a queue must be mended where it passes an end of the first axis. */
    public boolean hasGhostPlanes() {
        Sides sides = array.edges().get(0);
        return !sides.areBoth(Edge.WRAP) && !sides.areBoth(Edge.THROW);
    }

    public List<List<Integer>> own() {
        return own;
    }

    public List<List<Integer>> halo() {
        return List.copyOf(halo.keySet());
    }

    public Span span(List<Integer> column) {
        return halo.getOrDefault(column, ownSpan);
    }

    /** The plane at which halo columns are fetched. */
    public int haloPlane() {
        return haloPlane;
    }

    /** The furthest plane that must be there. What other threads fetch has to be ready one turn earlier. */
    public int lead() {
        return Math.max(ownSpan.high(), halo.isEmpty() ? 0 : haloPlane + 1);
    }

    /** The 32-bit registers that live from turn to turn in one queue that is filled at this plane. */
    public int keptRegisters(int lead) {
        int cells = own.size() * (lead - ownSpan.low());
        for (Span span : halo.values()) {
            cells += haloPlane - span.low();
        }
        return cells * Words.count(List.of(array.type()));
    }

    /** Those for a new plane with its halo, and for the planes that are on their way from device memory. */
    public int passingRegisters(int inFlight) {
        return (1 + inFlight) * planeRegisters() + halo.size() * Words.count(List.of(array.type()));
    }

    public int planeRegisters() {
        return own.size() * Words.count(List.of(array.type()));
    }
}
