package dev.heddle.processor;

import dev.heddle.processor.frontend.function.ClassCode;
import dev.heddle.processor.frontend.function.Member;
import dev.heddle.processor.frontend.store.StoredCode;
import dev.heddle.processor.frontend.syntax.SourceFile;
import dev.heddle.processor.frontend.syntax.Translator;
import dev.heddle.runtime.format.Format;
import dev.heddle.runtime.format.KernelDescriptor;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * How a stale kernel is found. Each source file leaves a stamp with the hashes of its members, and each kernel lists
 * the hashes of the members that it uses. The runtime compares the two.
 */
final class Stamps {
    /** The results of {@code heddle-library} never change between releases, whatever becomes of its code. */
    private static final String EXEMPT = "dev/heddle/library/";

    private Stamps() {}

    /** The stored code and the stamp of a source file, by their paths. One that is empty is to be removed. */
    static Map<String, Optional<String>> files(SourceFile file, Translator.Unit unit) {
        Map<String, Optional<String>> files = new TreeMap<>();
        StringBuilder stamp = new StringBuilder();
        for (ClassCode code : unit.classes()) {
            files.put(
                    StoredCode.resource(code.name()),
                    Optional.of(code)
                            .filter(found ->
                                    unit.reachable() && !found.members().isEmpty())
                            .map(StoredCode::write));
            code.members()
                    .values()
                    .forEach(member -> stamp.append(member.hash()).append('\n'));
        }
        files.put(Format.stamp(file.name()), Optional.of(stamp.toString()).filter(text -> unit.reachable()));
        return files;
    }

    /** {@code used} starts with the kernel's method. Its own file needs no hash, since it is never compiled without it. */
    static List<KernelDescriptor.Source> sources(List<Member> used) {
        Map<String, List<String>> hashes = new LinkedHashMap<>();
        String own = used.get(0).path();
        hashes.put(own, List.of());
        used.stream()
                .filter(member -> !member.path().equals(own) && !member.path().startsWith(EXEMPT))
                .forEach(member -> hashes.computeIfAbsent(member.path(), path -> new ArrayList<>())
                        .add(member.hash()));
        return hashes.entrySet().stream()
                .map(file -> new KernelDescriptor.Source(SourceFile.name(file.getKey()), file.getValue()))
                .toList();
    }
}
