package dev.heddle.processor.cpu;

import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Type;
import java.util.ArrayList;
import java.util.BitSet;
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
 * @param results the results that it stores, by number
 */
record Stage(
        List<Stmt.Let> operations, Map<Expr, Integer> loads, Map<Expr, Integer> spills, Map<Integer, Expr> results) {
    /**
     * Splits the operations.
     *
     * @param budget for each stage, where an operation counts one and an array that it reads or writes two
     */
    static List<Stage> split(StraightLine line, int budget) {
        List<Stage> stages = new ArrayList<>(List.of(empty()));
        Map<Expr, Integer> home = new HashMap<>();
        Map<Expr, Integer> lastUse = new HashMap<>();
        Set<Expr> inHand = new HashSet<>();
        int cost = 0;
        for (Stmt.Let let : line.operations()) {
            if (cost > 0 && cost + cost(line, let, inHand) > budget) {
                stages.add(empty());
                inHand.clear();
                cost = 0;
            }
            cost += cost(line, let, inHand);
            int number = stages.size() - 1;
            stages.get(number).operations.add(let);
            let.value().operands().forEach(operand -> lastUse.put(operand, number));
            inHand.addAll(let.value().operands());
            inHand.add(let.target());
            home.put(let.target(), number);
        }
        for (int result = 0; result < line.results().size(); result++) {
            Expr value = line.results().get(result);
            stages.get(home.getOrDefault(value, stages.size() - 1)).results.put(result, value);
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

    private static int cost(StraightLine line, Stmt.Let let, Set<Expr> inHand) {
        long loads = let.value().operands().stream()
                .filter(atom -> line.varies(atom) && !inHand.contains(atom))
                .count();
        return 1 + 2 * (int) loads + (line.results().contains(let.target()) ? 2 : 0);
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
    static String scratch(JavaMethod method, Type type, int slot) {
        String arrayType = type.javaName() + "[]";
        return method.fetch(
                arrayType,
                "scratch" + type.name() + slot,
                "(" + arrayType + ") row.scratch.get(ElementType." + type.name() + ", " + slot + ")");
    }
}
