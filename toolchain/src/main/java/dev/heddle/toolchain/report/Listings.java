package dev.heddle.toolchain.report;

import static j2html.TagCreator.button;
import static j2html.TagCreator.div;
import static j2html.TagCreator.h3;
import static j2html.TagCreator.p;
import static j2html.TagCreator.pre;
import static j2html.TagCreator.span;

import dev.heddle.runtime.format.KernelFacts;
import dev.heddle.toolchain.KernelSource;
import dev.heddle.toolchain.compiler.Dialect;
import j2html.tags.DomContent;
import j2html.tags.specialized.DivTag;
import j2html.tags.specialized.PreTag;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The Java beside the generated sources. Parts that come from one Java line carry its place, which ties them together. */
final class Listings {
    private static final Pattern DIRECTIVE = Pattern.compile("#line ([0-9]+)(?: \"(.*)\")?");
    private static final Pattern OCTAL = Pattern.compile("\\\\([0-7]{3})");
    static final String PLACE = "data-place";

    private record Language(String name, String suffix) {}

    private static final List<Language> LANGUAGES = List.of(
            new Language("CUDA", ".cu"),
            new Language("HIP", ".hip"),
            new Language("OpenCL", ".cl"),
            new Language("CPU C", Dialect.C.suffix()));

    private final Set<String> placesWithCode = new HashSet<>();

    private Listings() {}

    static DomContent of(KernelSource kernel, KernelFacts facts, JavaSources sources) throws IOException {
        Listings listings = new Listings();
        DivTag tabs = div().withClass("tabs");
        DivTag generated = div(tabs).withClass("generated");
        for (Language language : LANGUAGES) {
            if (language.suffix().equals(Dialect.C.suffix()) && !kernel.has(Dialect.C)) {
                continue;
            }
            boolean shown = language.equals(LANGUAGES.get(0));
            tabs.with(button(language.name()).withType("button").attr("aria-pressed", Boolean.toString(shown)));
            generated.with(listings.generated(Files.readAllLines(kernel.file(language.suffix())))
                    .withCondHidden(!shown));
        }
        DivTag java = div().withClass("java");
        for (KernelFacts.Method method : facts.methods()) {
            java.with(p(method.path()).withClass("note"), listings.java(method, sources.lines(method.path())));
        }
        return div(
                h3("Source"),
                p("Choose a Java line to see the code that comes from it, and again for the next place.")
                        .withClass("note"),
                Tables.columns(java, generated));
    }

    private DomContent java(KernelFacts.Method method, List<String> lines) {
        if (lines.size() < method.lastLine()) {
            return p("This file is not among the project's sources as it was compiled.");
        }
        String file = method.place().file();
        PreTag listing = pre();
        for (int number = method.firstLine(); number <= method.lastLine(); number++) {
            String place = file + ":" + number;
            listing.with(span(lines.get(number - 1) + "\n")
                    .attr("data-number", number)
                    .condAttr(placesWithCode.contains(place), PLACE, place)
                    .condAttr(placesWithCode.contains(place), "tabindex", "0"));
        }
        return listing;
    }

    /** Without the directives, each of which gives the place of the lines after it. */
    private PreTag generated(List<String> lines) {
        PreTag listing = pre();
        StringBuilder run = new StringBuilder();
        String file = "";
        String place = "";
        for (String line : lines) {
            Matcher directive = DIRECTIVE.matcher(line);
            if (!directive.matches()) {
                run.append(line).append('\n');
                continue;
            }
            file = directive.group(2) == null ? file : unquoted(directive.group(2));
            String next = file.endsWith(".java") ? file + ":" + directive.group(1) : "";
            if (!next.equals(place)) {
                end(run, place, listing);
                place = next;
            }
        }
        end(run, place, listing);
        return listing;
    }

    private void end(StringBuilder run, String place, PreTag listing) {
        if (place.isEmpty()) {
            listing.withText(run.toString());
        } else {
            placesWithCode.add(place);
            listing.with(span(run.toString()).attr(PLACE, place));
        }
        run.setLength(0);
    }

    /** A directive has a file's name in UTF-8, with octal escapes. */
    private static String unquoted(String literal) {
        String bytes = OCTAL.matcher(literal)
                .replaceAll(
                        escape -> Matcher.quoteReplacement(Character.toString(Integer.parseInt(escape.group(1), 8))));
        return new String(bytes.getBytes(StandardCharsets.ISO_8859_1), StandardCharsets.UTF_8);
    }
}
