package dev.heddle.runtime.spi.cpu;

import dev.heddle.runtime.format.FailureReport;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;

/** Thrown by a kernel where Java would throw. The runtime turns it into the exception of that site. */
public final class KernelFault extends RuntimeException {
    private static final long serialVersionUID = 1;

    private transient FailureReport report;

    /** How many elements of its row came before the one that failed; negative if that is unknown. */
    private int position = -1;

    public KernelFault(int site) {
        this(new FailureReport(site, List.of(), Optional.empty()));
    }

    public KernelFault(FailureReport report) {
        super(null, null, false, false);
        this.report = report;
    }

    public int site() {
        return report.site();
    }

    public FailureReport report() {
        return report;
    }

    /** Notes which element of a {@link Row} failed. */
    public KernelFault atPosition(int inRow) {
        position = inRow;
        return this;
    }

    /** Names the element, given the indices at each position of the row. */
    public KernelFault locate(IntFunction<int[]> indices) {
        if (position >= 0) {
            report = new FailureReport(
                    report.site(),
                    Arrays.stream(indices.apply(position)).boxed().toList(),
                    report.subscript());
        }
        return this;
    }

    public static KernelFault outOfBounds(int site, int axisCode, int index, int length) {
        return new KernelFault(
                new FailureReport(site, List.of(), Optional.of(new FailureReport.Subscript(axisCode, index, length))));
    }

    public static void unless(boolean condition, int site) {
        if (!condition) {
            throw new KernelFault(site);
        }
    }

    /** The subscript, if it is in range. */
    public static int checked(int subscript, int extent, int site, int axisCode) {
        if (!Edges.inside(subscript, extent)) {
            throw outOfBounds(site, axisCode, subscript, extent);
        }
        return subscript;
    }

    /** The same for kernels of format 1. */
    public static int checked(int subscript, int extent, int site) {
        unless(Edges.inside(subscript, extent), site);
        return subscript;
    }
}
