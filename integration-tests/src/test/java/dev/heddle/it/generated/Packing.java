package dev.heddle.it.generated;

import static java.util.stream.Collectors.joining;

import dev.heddle.it.support.Cells;
import dev.heddle.it.support.Layout;
import dev.heddle.it.support.Primitive;
import dev.heddle.it.support.Reflection;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import java.lang.reflect.Array;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * A run of arrays that a generated kernel takes as one array of records. Its twin, the oracle, keeps them apart.
 *
 * @param to the first position after the run
 * @param states whether they are the states, so that the record is the kernel's result
 */
record Packing(int from, int to, boolean states) {
    static final Packing NONE = new Packing(0, 0, false);

    /** The arrays or the outputs of a call, of which those of a run may be components of one grid. */
    record Grids(List<Layout.Placed> placed, Packing run, List<Grid<?>> records) {
        List<Grid<?>> arguments() {
            List<Grid<?>> arguments = new ArrayList<>();
            placed.forEach(array -> arguments.add(array.view()));
            arguments.subList(run.from, run.to).clear();
            arguments.addAll(run.from, records);
            return arguments;
        }
    }

    static Packing random(Dice dice, Plan plan) {
        Packing run = plan.states() > 1
                ? new Packing(0, plan.states(), true)
                : new Packing(plan.states(), plan.arrays().size(), false);
        List<Boolean> booleans = plan.arrays().subList(run.from, run.to).stream()
                .map(array -> array.type() == Primitive.BOOLEAN)
                .toList();
        // All get the boundary of the first, and that of a number may not suit a boolean.
        return dice.percent(run.states ? 60 : 30) && booleans.indexOf(true) <= 0 ? run : NONE;
    }

    boolean isEmpty() {
        return from == to;
    }

    /** The plan with one shape and one boundary for the whole run. */
    Plan suited(Plan plan) {
        List<Plan.Parameter> arrays = new ArrayList<>(plan.arrays());
        IntStream.range(from, to).forEach(i -> arrays.set(i, arrays.get(i).laidLike(arrays.get(from))));
        return plan.with(arrays, plan.scalars(), plan.usage().extents());
    }

    /** A class's members with {@code cells[i].a1()} for {@code a1[i]}, and on the same lines. */
    String rewritten(Plan plan, String members) {
        if (isEmpty()) {
            return members;
        }
        List<Plan.Parameter> run = plan.arrays().subList(from, to);
        String first = run.get(0).name();
        String any = run.stream().map(Plan.Parameter::name).collect(joining("|", "(?:", ")\\b"));
        StringBuilder text =
                new StringBuilder(members.replaceAll("\\w+((\\[])+) " + first + "\\b", record() + "$1 cells")
                        .replaceAll(", (@\\w+(\\([^)]*\\))? )*\\w+(\\[])+ " + any, "")
                        .replaceAll("(?<=\\(|, )" + first + "(?=,)", "cells")
                        .replaceAll(", " + any + "(?=,)", ""));
        List<MatchResult> uses = Pattern.compile("\\b" + any + "(?=[\\[.])")
                .matcher(text)
                .results()
                .toList();
        for (int i = uses.size() - 1; i >= 0; i--) {
            MatchResult use = uses.get(i);
            String name = text.substring(use.start(), use.end());
            int end = afterSubscripts(text, use.end());
            if (!text.substring(end).startsWith(".length")) {
                text.insert(end, "." + name + "()");
            }
            text.replace(use.start(), use.end(), "cells");
        }
        return states
                ? text.toString()
                : text
                        + run.stream()
                                .map(array -> array.type() + " " + array.name())
                                .collect(joining(", ", "    record Cell(", ") {}\n"));
    }

    /** A grid of records can overlap an output only cell for cell. */
    Input suited(Input input) {
        Optional<Input.Overlap> overlap = input.overlap().filter(shared -> contains(shared.array()));
        if (overlap.isEmpty()) {
            return input;
        }
        int array = overlap.get().array();
        List<Input.Laid> outputs = new ArrayList<>(states ? input.arrays().subList(from, to) : input.outputs());
        outputs.set(0, input.arrays().get(array));
        return input.overlapping(new Input.Overlap(array, 0, 0), outputs);
    }

    Grids arrays(Device device, Class<?> kernel, Input input) {
        return place(device, input.arrays(), kernel, record());
    }

    /** Several outputs are one grid of records too, unless one of them alone is to overlap an array. */
    Grids outputs(Device device, Class<?> kernel, Input input, Grids arrays) {
        if (states && input.overlap().isPresent()) {
            return new Grids(new ArrayList<>(arrays.placed.subList(from, to)), this, arrays.records);
        }
        int count = input.outputs().size();
        boolean together = !isEmpty() && count > 1 && input.overlap().isEmpty();
        return (together ? new Packing(0, count, states) : NONE).place(device, input.outputs(), kernel, "Out");
    }

    /** An array for each component of a grid's records, taken from the records themselves. */
    static List<Object> components(Grid<?> grid) {
        Object records = grid.toArray();
        int[] shape = grid.shape();
        List<Object> arrays = new ArrayList<>();
        for (RecordComponent component : Cells.cellClass(records.getClass()).getRecordComponents()) {
            Object array = Array.newInstance(component.getType(), shape);
            Cells.forEach(
                    new int[shape.length],
                    shape,
                    at -> Cells.set(
                            array, at, Reflection.invoke(component.getAccessor(), Cells.get(records, at), List.of())));
            arrays.add(array);
        }
        return arrays;
    }

    private boolean contains(int position) {
        return from <= position && position < to;
    }

    private String record() {
        return states ? "Out" : "Cell";
    }

    private static int afterSubscripts(CharSequence text, int start) {
        int end = start;
        for (int depth = 0; depth > 0 || text.charAt(end) == '['; end++) {
            depth += text.charAt(end) == '[' ? 1 : text.charAt(end) == ']' ? -1 : 0;
        }
        return end;
    }

    private Grids place(Device device, List<Input.Laid> arrays, Class<?> kernel, String recordName) {
        List<Layout.Placed> placed = new ArrayList<>();
        for (int i = 0; i < arrays.size(); i++) {
            Object cells = arrays.get(i).cells();
            if (!contains(i)) {
                placed.add(arrays.get(i).layout().place(device, cells, Cells.shape(cells)));
            }
        }
        if (isEmpty()) {
            return new Grids(placed, NONE, List.of());
        }
        Class<?> record = List.of(kernel.getDeclaredClasses()).stream()
                .filter(type -> type.getSimpleName().equals(recordName))
                .findFirst()
                .orElseThrow();
        List<Object> run =
                arrays.subList(from, to).stream().map(Input.Laid::cells).toList();
        int[] shape = Cells.shape(run.get(0));
        Object records = Array.newInstance(record, shape);
        Cells.forEach(
                new int[shape.length],
                shape,
                at -> Cells.set(
                        records,
                        at,
                        Reflection.construct(
                                record,
                                run.stream().map(cells -> Cells.get(cells, at)).toList())));
        Layout.Placed whole = arrays.get(from).layout().place(device, records, shape);
        placed.addAll(from, whole.components(record));
        return new Grids(placed, this, List.of(whole.view()));
    }
}
