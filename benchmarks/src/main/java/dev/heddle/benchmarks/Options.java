package dev.heddle.benchmarks;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** The command line. */
record Options(Suite suite, boolean quick, boolean small, Pattern filter, Path peers) {
    static final String USAGE = """
            Usage: scripts/benchmark [--no-build] [--gpu] [--quick] [--small] [FILTER]
              --no-build  runs what was last built
              --gpu       the CUDA cases in place of the CPU's
              --quick     fewer and shorter iterations
              --small     tiny sizes, which check the results and say nothing about speed
              FILTER      a regular expression to find in CASE/CONTENDER, such as heat2d-steps/(heddle|halide)""";

    static Options parse(Path peers, List<String> arguments) {
        List<String> rest = new ArrayList<>(arguments);
        Suite suite = rest.remove("--gpu") ? Suite.GPU : Suite.CPU;
        boolean quick = rest.remove("--quick");
        boolean small = rest.remove("--small");
        if (rest.size() > 1 || rest.stream().anyMatch(argument -> argument.startsWith("--"))) {
            throw new IllegalArgumentException("Expected options and at most one filter, but found " + rest);
        }
        Options options = new Options(suite, quick, small, Pattern.compile(rest.isEmpty() ? "" : rest.get(0)), peers);
        if (options.cases().stream().allMatch(c -> options.contenders(c).isEmpty() && !options.measuresMemory(c))) {
            throw new IllegalArgumentException("Nothing matches " + options.filter + ". The cases are "
                    + options.cases().stream().map(Case::name).toList());
        }
        return options;
    }

    List<Case> cases() {
        return suite.cases(small);
    }

    List<Contender> contenders(Case c) {
        return c.contenders().stream()
                .filter(who -> filter.matcher(c.id(who)).find())
                .toList();
    }

    boolean measuresMemory(Case c) {
        return c.contenders().contains(Contender.STREAM)
                && StepsMemory.appliesTo(c.workload())
                && filter.matcher(c.name() + "/memory").find();
    }
}
