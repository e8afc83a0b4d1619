package dev.heddle.processor.jvm;

import static dev.heddle.processor.jvm.Rows.ROW;
import static dev.heddle.processor.jvm.bytecode.Values.arrayOf;
import static dev.heddle.processor.jvm.bytecode.Values.number;

import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Tap;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.jvm.bytecode.JvmMethod;
import dev.heddle.processor.jvm.bytecode.Value;
import dev.heddle.processor.lowering.StraightLine;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * One of the loops that a {@link StraightLine} is split into, each small enough for the JIT compiler to optimise. The
 * operations keep their order. A value that a later stage needs goes through a scratch array.
 *
 * @param loads the values of earlier stages that it uses, with their scratch slots
 * @param spills its values that later stages use, with theirs
 * @param results the results that it stores, by number; no stage stores one that is just a tap
 */
record Stage(
        List<Stmt.Let> operations, Map<Expr, Integer> loads, Map<Expr, Integer> spills, Map<Integer, Expr> results) {
    /**
     * Splits the operations.
     *
     * @param budget for each stage, where an operation counts one and an array that it reads or writes two
     */
    static List<Stage> split(StraightLine line, int budget) {
        List<Stage> stages = new ArrayList<>();
        Map<Expr, Integer> lastReader = new HashMap<>();
        for (int i = 0; i < line.operations().size(); i++) {
            for (Expr operand : line.operations().get(i).value().operands()) {
                lastReader.put(operand, i);
            }
        }
        Map<Expr, Integer> home = new HashMap<>();
        Map<Expr, Integer> lastUse = new HashMap<>();
        for (int from = 0, to; from < line.operations().size(); from = to) {
            to = end(line, from, budget, lastReader);
            int number = stages.size();
            stages.add(empty());
            for (Stmt.Let let : line.operations().subList(from, to)) {
                stages.get(number).operations.add(let);
                let.value().operands().forEach(operand -> lastUse.put(operand, number));
                home.put(let.target(), number);
            }
        }
        if (stages.isEmpty()) {
            stages.add(empty());
        }
        for (int result = 0; result < line.results().size(); result++) {
            Expr value = line.results().get(result);
            if (!(value instanceof Tap)) {
                stages.get(home.getOrDefault(value, stages.size() - 1)).results.put(result, value);
            }
        }
        assignSlots(stages, lastUse);
        return stages;
    }

    /** The atoms that it uses and does not compute itself. */
    Set<Expr> inputs() {
        Set<Expr> inputs = new LinkedHashSet<>();
        operations.forEach(let -> inputs.addAll(let.value().operands()));
        inputs.addAll(results.values());
        operations.forEach(let -> inputs.remove(let.target()));
        return inputs;
    }

    private static Stage empty() {
        return new Stage(new ArrayList<>(), new LinkedHashMap<>(), new LinkedHashMap<>(), new LinkedHashMap<>());
    }

    /** Where the longest stage from this operation on ends that keeps to the budget; it has at least one. */
    private static int end(StraightLine line, int from, int budget, Map<Expr, Integer> lastReader) {
        Set<Expr> inHand = new HashSet<>();
        List<Expr> computed = new ArrayList<>();
        int end = from + 1;
        for (int i = from, cost = 0; i < line.operations().size() && cost < budget; i++) {
            Stmt.Let let = line.operations().get(i);
            for (Expr operand : let.value().operands()) {
                cost += line.varies(operand) && inHand.add(operand) ? 2 : 0;
            }
            cost += 1 + 2 * Collections.frequency(line.results(), let.target());
            inHand.add(let.target());
            computed.add(let.target());
            int last = i;
            long spills = computed.stream()
                    .filter(value -> lastReader.getOrDefault(value, 0) > last)
                    .count();
            end = cost + 2 * spills <= budget ? i + 1 : end;
        }
        return end;
    }

    /** A slot is free again only after the stage that last reads it, since a stage may compute an element twice. */
    private static void assignSlots(List<Stage> stages, Map<Expr, Integer> lastUse) {
        Map<Expr, Integer> slots = new HashMap<>();
        BitSet taken = new BitSet();
        for (int number = 0; number < stages.size(); number++) {
            Stage stage = stages.get(number);
            stage.inputs().stream()
                    .filter(slots::containsKey)
                    .forEach(value -> stage.loads.put(value, slots.get(value)));
            for (Stmt.Let let : stage.operations) {
                if (lastUse.getOrDefault(let.target(), number) > number) {
                    int slot = taken.nextClearBit(0);
                    taken.set(slot);
                    slots.put(let.target(), slot);
                    stage.spills.put(let.target(), slot);
                }
            }
            for (Map.Entry<Expr, Integer> load : stage.loads.entrySet()) {
                if (Objects.equals(lastUse.get(load.getKey()), number)) {
                    taken.clear(load.getValue());
                }
            }
        }
    }

    /** The first scratch slot that no stage keeps a value in. */
    static int firstFreeSlot(List<Stage> stages) {
        return stages.stream()
                .flatMap(stage -> stage.spills.values().stream())
                .mapToInt(slot -> slot + 1)
                .max()
                .orElse(0);
    }

    /** Fetches the scratch array of a value that passes between stages. */
    static Value scratch(JvmMethod method, Type type, int slot) {
        return method.fetch(
                "scratch" + type.name() + slot,
                ROW.field("scratch")
                        .call("get", Rows.elementType(type), number(slot))
                        .as(arrayOf(type)));
    }
}
