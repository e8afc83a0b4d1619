package dev.heddle.runtime.format;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What the report and the profiler say of a kernel and running it does not need, which is why it has a file beside the descriptor.
 *
 * @param methods the kernel's own, then those that went into it
 * @param operations of one element after optimisation, with both sides of each branch and one turn of each loop
 * @param gathers the array of each read that is no tap
 */
public record KernelFacts(
        List<Method> methods,
        List<Operation> operations,
        List<Integer> gathers,
        boolean loops,
        List<SlowPath> slowPaths) {
    public static final String SUFFIX = ".facts";

    /** Lines of a file below a source root, such as {@code demo/Heat.java}. */
    public record Method(String path, int firstLine, int lastLine) {
        public Place place() {
            return new Place(path.substring(path.lastIndexOf('/') + 1), firstLine);
        }
    }

    /** How often a kind of operation, such as {@code float *}, occurs. */
    public record Operation(String name, int count) {}

    /**
     * Reads what {@link #write} wrote.
     *
     * @throws IllegalArgumentException if the text is damaged
     */
    public static KernelFacts read(String text) {
        List<Method> methods = new ArrayList<>();
        List<Operation> operations = new ArrayList<>();
        List<SlowPath> slowPaths = new ArrayList<>();
        for (Line line : text.lines().map(Line::parse).toList()) {
            switch (line.keyword()) {
                case "method" ->
                    methods.add(new Method(line.text("path"), line.integer("first"), line.integer("last")));
                case "operation" -> operations.add(new Operation(line.text("name"), line.integer("count")));
                case "slow" ->
                    slowPaths.add(new SlowPath(
                            SlowPath.Calls.valueOf(line.text("calls")), Place.of(line), line.text("cause")));
                default -> {
                    return new KernelFacts(
                            methods, operations, line.integers("gathers"), line.flag("loops"), slowPaths);
                }
            }
        }
        throw new IllegalArgumentException("it is cut short");
    }

    public String write() {
        return Stream.of(
                        methods.stream()
                                .map(method -> new Line("method")
                                        .with("path", method.path())
                                        .with("first", method.firstLine())
                                        .with("last", method.lastLine())),
                        operations.stream()
                                .map(operation -> new Line("operation")
                                        .with("name", operation.name())
                                        .with("count", operation.count())),
                        slowPaths.stream()
                                .map(path -> path.place()
                                        .addTo(new Line("slow").with("calls", path.calls()))
                                        .with("cause", path.cause())),
                        Stream.of(new Line("body").withAll("gathers", gathers).with("loops", loops)))
                .flatMap(lines -> lines)
                .map(line -> line + "\n")
                .collect(Collectors.joining());
    }
}
