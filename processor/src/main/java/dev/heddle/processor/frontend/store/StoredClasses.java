package dev.heddle.processor.frontend.store;

import dev.heddle.processor.diagnostics.Message;
import dev.heddle.processor.frontend.function.ClassCode;
import dev.heddle.processor.frontend.function.Member;
import dev.heddle.processor.frontend.function.Program;
import dev.heddle.processor.frontend.function.Reference;
import dev.heddle.processor.frontend.function.Refusal;
import dev.heddle.processor.frontend.function.Site;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** The code of classes that this compilation has only as class files. */
public final class StoredClasses implements Program {
    /**
     * A file of stored code.
     *
     * @param own whether it is of the module that is being compiled
     * @param origin its jar or directory
     * @param text empty if it could not be read
     */
    public record File(boolean own, String origin, String text) {}

    /** Looks for the stored code of a class, by its binary name. */
    public interface Finder {
        Optional<File> find(String binaryName);
    }

    private final Finder finder;
    private final Map<String, Optional<File>> files = new HashMap<>();
    private final Map<String, ClassCode> classes = new HashMap<>();

    public StoredClasses(Finder finder) {
        this.finder = finder;
    }

    public Optional<File> file(String binaryName) {
        return binaryName.startsWith("java.") ? Optional.empty() : files.computeIfAbsent(binaryName, finder::find);
    }

    @Override
    public Member member(Reference reference, Site use) {
        String owner = reference.owner();
        File file = file(owner).orElseThrow(() -> Refusal.at(use, Message.LIBRARY_MISSING, owner));
        ClassCode code = classes.get(owner);
        if (code == null) {
            try {
                code = StoredCode.read(file.text(), owner, file.origin());
            } catch (StoredCode.UnreadableException e) {
                throw Refusal.at(use, e.problem());
            }
            classes.put(owner, code);
        }
        return code.member(reference.key())
                .orElseThrow(() -> Refusal.at(use, Message.LIBRARY_MISMATCH, reference.describe(), file.origin()));
    }
}
