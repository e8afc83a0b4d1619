package dev.heddle.it.build;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Writes a solver's stencil with {@code Steps}. Any twelve seeds in a row take each rank with each radius. */
final class WideStencilWriter {
    private static final List<String> INDICES = List.of("z", "y", "x");
    private static final List<String> EDGES = List.of("CLAMP", "WRAP", "REFLECT", "MIRROR", "CONSTANT");
    private static final int MAX_RADIUS = 4;

    /** Keeps a kernel's compilation to seconds. It lets in every box but the widest in three dimensions. */
    private static final int MAX_TAPS = 350;

    private final int seed;
    private final Random random;
    private final int rank;
    private final int radius;
    private final String type;
    private final int fields;
    private final int coefficients;
    private final boolean box;
    private final boolean sharesWeights;

    WideStencilWriter(int seed) {
        this.seed = seed;
        this.random = new Random(new Random(seed).nextLong());
        this.rank = 1 + Math.floorMod(seed, INDICES.size());
        this.radius = 1 + Math.floorMod(seed, MAX_RADIUS);
        this.type = random.nextInt(3) == 0 ? "double" : "float";
        this.fields = random.nextBoolean() ? 1 : 1 + random.nextInt(4);
        this.coefficients = random.nextInt(3);
        this.box = random.nextInt(5) < 2 && fields * Math.pow(2 * radius + 1, rank) <= MAX_TAPS;
        this.sharesWeights = random.nextBoolean();
    }

    /** Such as {@code Star3d4FloatBy2Seed11}. */
    String name() {
        return (box ? "Box" : "Star") + rank + "d" + radius + (type.equals("float") ? "Float" : "Double") + "By"
                + fields + "Seed" + seed;
    }

    String source() {
        boolean interior = random.nextInt(4) == 0;
        String array = type + "[]".repeat(rank);
        String boundary = interior ? "" : "@Boundary(Edge." + EDGES.get(random.nextInt(EDGES.size())) + ") ";
        List<String> parameters = new ArrayList<>();
        IntStream.range(0, fields).forEach(field -> parameters.add("@State " + boundary + array + " u" + field));
        IntStream.range(0, coefficients).forEach(grid -> parameters.add(array + " c" + grid));
        parameters.add(type + " dt");
        indices().forEach(index -> parameters.add("@Index int " + index));
        List<String> results = IntStream.range(0, fields).mapToObj(this::update).toList();
        String components = IntStream.range(0, fields)
                .mapToObj(field -> type + " u" + field)
                .collect(Collectors.joining(", "));
        return "import dev.heddle.annotations.*;\n\nclass " + name() + " {\n    record Next(" + components + ") {}\n\n"
                + "    @Stencil" + (interior ? " @Interior(" + radius + ")" : "")
                + (random.nextInt(4) == 0 ? " @FastMath" : "")
                + "\n    static Next step(" + String.join(", ", parameters) + ") {\n        return new Next(\n"
                + String.join(",\n", results) + ");\n    }\n}\n";
    }

    /** A field follows its own neighbours or another's, with a term that is not linear now and then. */
    private String update(int field) {
        List<Integer> centre = IntStream.range(0, rank).mapToObj(axis -> 0).toList();
        String own = tap("u" + field, centre);
        String change = "(" + sum("u" + (random.nextBoolean() ? field : (field + 1) % fields)) + ")";
        for (int grid = field; grid < coefficients; grid += fields) {
            change = tap("c" + grid, centre) + " * " + change;
        }
        return switch (random.nextInt(8)) {
            case 0 -> own + " + dt * " + change + " / (1 + " + own + " * " + own + ")";
            case 1 -> "Math.max(0, " + own + " + dt * " + change + ")";
            default -> own + " + dt * " + change;
        };
    }

    /** Plane by plane with a weight for each tap, or else shell by shell. */
    private String sum(String array) {
        List<List<Integer>> offsets = offsets();
        if (!sharesWeights) {
            return offsets.stream().map(at -> weight() + " * " + tap(array, at)).collect(Collectors.joining(" + "));
        }
        return IntStream.rangeClosed(0, radius)
                .mapToObj(shell -> offsets.stream()
                        .filter(at -> at.stream().mapToInt(Math::abs).max().orElseThrow() == shell)
                        .map(at -> tap(array, at))
                        .collect(Collectors.joining(" + ", weight() + " * (", ")")))
                .collect(Collectors.joining(" + "));
    }

    private List<List<Integer>> offsets() {
        int side = 2 * radius + 1;
        return IntStream.range(0, (int) Math.pow(side, rank))
                .mapToObj(cell -> IntStream.range(0, rank)
                        .mapToObj(axis -> cell / (int) Math.pow(side, rank - 1 - axis) % side - radius)
                        .toList())
                .filter(at -> box || at.stream().filter(offset -> offset != 0).count() <= 1)
                .toList();
    }

    private String tap(String array, List<Integer> offsets) {
        return IntStream.range(0, rank)
                .mapToObj(axis -> "[" + indices().get(axis) + " + " + offsets.get(axis) + "]")
                .collect(Collectors.joining("", array, ""));
    }

    private String weight() {
        return "0.0" + (101 + random.nextInt(899)) + (type.equals("float") ? "f" : "");
    }

    private List<String> indices() {
        return INDICES.subList(INDICES.size() - rank, INDICES.size());
    }
}
