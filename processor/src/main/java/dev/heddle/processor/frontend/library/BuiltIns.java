package dev.heddle.processor.frontend.library;

import dev.heddle.processor.frontend.function.ClassCode;
import dev.heddle.processor.frontend.function.Member;
import dev.heddle.processor.frontend.function.Program;
import dev.heddle.processor.frontend.function.Reference;
import dev.heddle.processor.frontend.function.Refusal;
import dev.heddle.processor.frontend.function.Site;
import dev.heddle.processor.frontend.store.StoredCode;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** The stored code that the processor brings along. Its build compiles that with the processor itself. */
public final class BuiltIns implements Program {
    public static final Program PROGRAM = new BuiltIns();

    /** The classes in {@code src/main/kernel}, whose methods stand for the JDK's of the same name and types. */
    private static final List<String> JDK = List.of("jdk.WideArithmetic", "jdk.FloatFormats", "jdk.MaskedBits");

    private final Map<String, ClassCode> classes = new ConcurrentHashMap<>();

    private BuiltIns() {}

    public static Optional<Member> jdkMethod(String key) {
        return JDK.stream()
                .flatMap(owner -> PROGRAM.find(new Reference(owner, key)).stream())
                .findFirst();
    }

    @Override
    public Member member(Reference reference, Site use) {
        return classes.computeIfAbsent(reference.owner(), BuiltIns::load)
                .member(reference.key())
                .orElseThrow(Refusal::silent);
    }

    private static ClassCode load(String name) {
        String resource = StoredCode.resource(name);
        try (InputStream in = BuiltIns.class.getResourceAsStream(resource.substring(resource.lastIndexOf('/') + 1))) {
            if (in == null) {
                throw new IllegalStateException("heddle-processor lacks the code of " + name);
            }
            return StoredCode.read(new String(in.readAllBytes(), StandardCharsets.UTF_8), name, "heddle-processor");
        } catch (IOException | StoredCode.UnreadableException e) {
            throw new IllegalStateException(e.getMessage(), e);
        }
    }
}
