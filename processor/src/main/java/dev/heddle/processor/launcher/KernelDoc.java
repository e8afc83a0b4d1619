package dev.heddle.processor.launcher;

import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.ParameterSpec;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The parts of a kernel's Javadoc that also hold for its launcher methods.
 *
 * @param parameters the text of each {@code @param} tag, by name
 */
record KernelDoc(String description, Map<String, String> parameters) {
    private static final Pattern BLOCK_TAG = Pattern.compile(
            "(?m)^\\s*(?=@(?:param|return|throws|exception|see|since|deprecated|author|apiNote|implNote|implSpec)\\b)");
    private static final Pattern PARAM = Pattern.compile("(?s)@param\\s+(\\S+)\\s+(.*)");

    static KernelDoc parse(@Nullable String comment) {
        String[] blocks = BLOCK_TAG.split(inert(comment == null ? "" : comment), -1);
        Map<String, String> parameters = new HashMap<>();
        for (String block : blocks) {
            Matcher param = PARAM.matcher(block);
            if (param.matches()) {
                parameters.put(param.group(1), param.group(2).strip());
            }
        }
        return new KernelDoc(blocks[0].startsWith("@") ? "" : blocks[0].strip(), parameters);
    }

    /** Text that stays inside its comment, and has no links, which only the kernel's own imports could resolve. */
    private static String inert(String comment) {
        return comment.replaceAll("\\r\\n?", "\n")
                .replaceAll("(?m)^ ", "")
                .replace("*/", "*&#47;")
                .replace("\\u", "&#92;u")
                .replaceAll("\\{@(?:link|linkplain|value)\\s+#?", "{@code ");
    }

    /**
     * Documents a method whose parameters are all there.
     *
     * @param role what this method does with the kernel
     */
    MethodSpec document(MethodSpec method, String role) {
        MethodSpec.Builder documented = method.toBuilder();
        documented.addJavadoc("$L\n", description.isEmpty() ? role : description + "\n\n<p>" + role);
        String gap = "\n";
        for (ParameterSpec parameter : method.parameters()) {
            if (parameters.containsKey(parameter.name())) {
                documented.addJavadoc("$L@param $N $L\n", gap, parameter, parameters.get(parameter.name()));
                gap = "";
            }
        }
        return documented.build();
    }
}
