package dev.heddle.toolchain.report;

import static j2html.TagCreator.a;
import static j2html.TagCreator.body;
import static j2html.TagCreator.each;
import static j2html.TagCreator.h1;
import static j2html.TagCreator.h2;
import static j2html.TagCreator.head;
import static j2html.TagCreator.html;
import static j2html.TagCreator.meta;
import static j2html.TagCreator.p;
import static j2html.TagCreator.rawHtml;
import static j2html.TagCreator.script;
import static j2html.TagCreator.section;
import static j2html.TagCreator.style;
import static j2html.TagCreator.td;
import static j2html.TagCreator.title;
import static j2html.TagCreator.tr;

import dev.heddle.runtime.format.KernelDescriptor;
import dev.heddle.runtime.format.KernelFacts;
import dev.heddle.toolchain.BuildFailure;
import dev.heddle.toolchain.KernelSource;
import dev.heddle.toolchain.UsageTable;
import j2html.tags.DomContent;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/** One page with no outside parts: a table of all kernels, then a section for each. */
public record Report(String project, Path classes, Path binaries, JavaSources sources) {
    /**
     * Writes the page, or removes it if there are no kernels.
     *
     * @param usageTable need not exist
     * @return how many kernels it shows
     */
    public int write(Path usageTable, Path page) throws IOException, BuildFailure {
        List<KernelSource> kernels = KernelSource.in(classes, binaries);
        if (kernels.isEmpty()) {
            Files.deleteIfExists(page);
            return 0;
        }
        List<UsageTable.Row> usage = UsageTable.read(usageTable);
        List<DomContent> summaries = new ArrayList<>();
        List<DomContent> sections = new ArrayList<>();
        for (KernelSource kernel : kernels) {
            KernelFacts facts = facts(kernel);
            Cost cost = new Cost(kernel.descriptor(), facts);
            Registers registers = new Registers(kernel, usage);
            CpuCode cpu = CpuCode.of(kernel);
            summaries.add(tr(
                    td(a(kernel.descriptor().name()).withHref("#" + kernel.stem())),
                    td(kind(kernel.descriptor())),
                    td(cpu.form()),
                    Tables.number(cost.operations()),
                    Tables.number(cost.leastBytes()),
                    registers.mostSpilled(),
                    Tables.number(facts.slowPaths().size())));
            sections.add(section(
                            h2(kernel.descriptor().name()),
                            p(kind(kernel.descriptor()) + " · " + kernel.stem()).withClass("note"),
                            SlowPaths.of(facts.slowPaths()),
                            Tables.columns(Footprint.of(kernel.descriptor()), cost.html()),
                            Schedules.of(kernel.descriptor()),
                            cpu.html(),
                            registers.html(),
                            Listings.of(kernel, facts, sources))
                    .withId(kernel.stem()));
        }
        String heading = "Kernels of " + project;
        DomContent document = html(
                        head(
                                meta().withCharset("utf-8"),
                                meta().withName("viewport").withContent("width=device-width, initial-scale=1"),
                                title(heading),
                                style(rawHtml(resource("report.css")))),
                        body(
                                h1(heading),
                                Tables.of(
                                        List.of(
                                                "Kernel",
                                                "Kind",
                                                "CPU code",
                                                "Operations a cell",
                                                "Bytes a cell",
                                                "Spilled bytes",
                                                "Slow paths"),
                                        summaries),
                                each(sections.stream()),
                                script(rawHtml(resource("report.js")))))
                .withLang("en");
        Files.createDirectories(Objects.requireNonNull(page.toAbsolutePath().getParent()));
        Files.writeString(page, "<!DOCTYPE html>\n" + document.render() + "\n");
        return kernels.size();
    }

    private static String kind(KernelDescriptor kernel) {
        return kernel.indices().size() + "-D "
                + kernel.kind()
                        .name()
                        .toLowerCase(Locale.ROOT)
                        .replace('_', ' ')
                        .replace("reduce", "reduction");
    }

    private static KernelFacts facts(KernelSource kernel) throws IOException, BuildFailure {
        Path file = kernel.file(KernelFacts.SUFFIX);
        try {
            return KernelFacts.read(Files.readString(file));
        } catch (NoSuchFileException | IllegalArgumentException e) {
            throw new BuildFailure(
                    "Cannot read " + file + ". Clean the build, and give heddle-processor the plugin's version.", e);
        }
    }

    private static String resource(String name) throws IOException {
        try (InputStream in = Objects.requireNonNull(Report.class.getResourceAsStream(name))) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        }
    }
}
