package dev.heddle.processor;

import dev.heddle.processor.c.CpuSource;
import dev.heddle.processor.c.GpuSources;
import dev.heddle.processor.c.LineDirectives;
import dev.heddle.runtime.format.CpuModule;
import dev.heddle.runtime.format.Format;
import dev.heddle.runtime.format.KernelFacts;
import dev.heddle.runtime.format.Place;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Gives a kernel's files the lines that its Java code has moved to. An edit moves all the kernels below it. */
final class Renumbering {
    /** In a descriptor or in facts, whose values hold no spaces. */
    private static final Pattern PLACE = Pattern.compile("( file=(\\S*) line=)(\\d+)");

    private static final Pattern METHOD = Pattern.compile("( path=(\\S*) first=)(\\d+) last=(\\d+)");

    private final Map<Place, Integer> moves;

    /** Takes the new line of each old place. */
    Renumbering(Map<Place, Integer> moves) {
        this.moves = moves;
    }

    /** Takes and gives the files by suffix. */
    Map<String, byte[]> apply(Map<String, byte[]> old) {
        Map<String, byte[]> files = new TreeMap<>(old);
        for (String suffix : GpuSources.SUFFIXES) {
            files.computeIfPresent(suffix, (unused, source) -> LineDirectives.moved(source, moves));
        }
        String descriptor = places(text(files, Format.DESCRIPTOR_SUFFIX))
                .replaceFirst("(?m)^(gpu .*hash=)\\w+", "$1" + GpuSources.hash(files));
        byte[] cpu = files.computeIfPresent(
                CpuModule.SOURCE_SUFFIX, (unused, source) -> LineDirectives.moved(source, moves));
        if (cpu != null) {
            descriptor = descriptor.replaceFirst("(?m)^(native hash=)\\w+", "$1" + CpuSource.hash(cpu));
        }
        String facts = METHOD.matcher(places(text(files, KernelFacts.SUFFIX)))
                .replaceAll(method -> "$1" + line(method, 3) + " last=" + line(method, 4));
        files.put(Format.DESCRIPTOR_SUFFIX, Output.utf8(descriptor));
        files.put(KernelFacts.SUFFIX, Output.utf8(facts));
        return files;
    }

    private String places(String text) {
        return PLACE.matcher(text).replaceAll(place -> "$1" + line(place, 3));
    }

    private int line(MatchResult fields, int group) {
        String path = URLDecoder.decode(fields.group(2), StandardCharsets.UTF_8);
        int line = Integer.parseInt(fields.group(group));
        return moves.getOrDefault(new Place(path.substring(path.lastIndexOf('/') + 1), line), line);
    }

    private static String text(Map<String, byte[]> files, String suffix) {
        return new String(Objects.requireNonNull(files.get(suffix)), StandardCharsets.UTF_8);
    }
}
