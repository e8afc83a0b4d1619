package dev.heddle.it.manual;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The Java samples of one page, as one source file. A sample may mix types, members and statements, each starting in the
 * first column after a blank line, and may use what earlier samples of its page declare.
 */
record Page(String source, List<Sample> samples) {
    /**
     * What runs for one block: its statements, or else its {@code main}.
     *
     * @param output the contents of an {@code output} block that comes next
     */
    record Sample(String method, Optional<String> output) {}

    static final String CLASS = "Samples";

    private static final Pattern BLOCK = Pattern.compile("(?ms)^```(\\w*)\n(.*?)^```");
    private static final String LEAD = "(?s)(?:(?://[^\n]*|/\\*.*?\\*/)\\s*)*+";
    private static final Pattern TYPE =
            Pattern.compile(LEAD + "(?:@KernelLibrary\n|public |final )*(?:class|record) (\\w+).*");
    private static final Pattern MEMBER = Pattern.compile(LEAD + "(?:@|static |private |public ).*");

    static Page of(String markdown) {
        StringBuilder imports = new StringBuilder(
                "import dev.heddle.annotations.*; import dev.heddle.runtime.*; import java.util.*;\n");
        StringBuilder types = new StringBuilder();
        StringBuilder members = new StringBuilder();
        List<Sample> samples = new ArrayList<>();
        List<MatchResult> blocks =
                BLOCK.matcher(markdown.replace("\r\n", "\n")).results().toList();
        for (int number = 0; number < blocks.size(); number++) {
            String code = blocks.get(number).group(2);
            // A module's declaration needs a project around it, which the consumer tests have.
            if (!blocks.get(number).group(1).equals("java") || code.startsWith("module ")) {
                continue;
            }
            StringBuilder statements = new StringBuilder();
            for (String part : code.split("(?<=\n\n)(?=\\S)", -1)) {
                Matcher type = TYPE.matcher(part);
                if (part.startsWith("import ")) {
                    imports.append(part);
                } else if (type.matches()) {
                    types.append(part.replaceFirst("(?m)^public ", ""));
                    statements.append(part.contains("void main(") ? type.group(1) + ".main(new String[0]);\n" : "");
                } else if (!part.startsWith("package ")) {
                    (MEMBER.matcher(part).matches() ? members : statements).append(part);
                }
            }
            String method = "sample" + number;
            members.append("public static void " + method + "() throws Exception {\n" + statements + "}\n");
            samples.add(new Sample(
                    method,
                    blocks.stream()
                            .skip(number + 1)
                            .limit(1)
                            .filter(next -> next.group(1).equals("output"))
                            .map(next -> next.group(2))
                            .findAny()));
        }
        return new Page(imports + "" + types + "public class " + CLASS + " {\n" + members + "}\n", samples);
    }
}
