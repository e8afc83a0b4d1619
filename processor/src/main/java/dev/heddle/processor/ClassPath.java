package dev.heddle.processor;

import dev.heddle.processor.frontend.store.StoredClasses;
import dev.heddle.processor.frontend.store.StoredCode;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import javax.annotation.processing.Filer;
import javax.annotation.processing.ProcessingEnvironment;
import javax.lang.model.element.ModuleElement;
import javax.tools.FileObject;
import javax.tools.StandardLocation;

/** Finds the stored code of a class where javac finds the class: in the output, on the class path or in a module. */
final class ClassPath implements StoredClasses.Finder {
    /** {@code module} is as the filer takes it, with a slash. */
    private record Place(StandardLocation location, String module) {}

    /** Where Maven and Gradle put a module's main classes, by the directory beside it that gets those of its tests. */
    private static final Map<String, String> MAIN_OUTPUTS = Map.of("test-classes", "classes", "test", "main");

    private final Filer filer;
    private final Output output;
    private final List<Place> places = new ArrayList<>();

    ClassPath(ProcessingEnvironment environment, Output output) {
        this.output = output;
        filer = environment.getFiler();
        places.add(new Place(StandardLocation.CLASS_OUTPUT, ""));
        for (ModuleElement module : environment.getElementUtils().getAllModuleElements()) {
            String name = module.getQualifiedName().toString();
            if (!module.isUnnamed() && !name.startsWith("java.") && !name.startsWith("jdk.")) {
                places.add(new Place(StandardLocation.PATCH_MODULE_PATH, name + "/"));
                places.add(new Place(StandardLocation.MODULE_PATH, name + "/"));
            }
        }
        places.add(new Place(StandardLocation.CLASS_PATH, ""));
    }

    @Override
    public Optional<StoredClasses.File> find(String binaryName) {
        String classFile = binaryName.replace('.', '/') + ".class";
        for (Place place : places) {
            Optional<FileObject> found = open(place, classFile);
            if (found.isPresent()) {
                // Code from any other jar would be that of another version of the class.
                return beside(found.get().toUri(), classFile, place, StoredCode.resource(binaryName));
            }
        }
        return Optional.empty();
    }

    private Optional<StoredClasses.File> beside(URI type, String classFile, Place place, String codeFile) {
        boolean own = place.location() == StandardLocation.CLASS_OUTPUT;
        String origin = place.location().getName();
        try {
            if (type.toString().startsWith("jar:file:")) {
                // javac shows no file under META-INF in a jar.
                String uri = type.getRawSchemeSpecificPart();
                origin = Path.of(URI.create(uri.substring(0, uri.lastIndexOf("!/"))))
                        .toString();
                try (ZipFile jar = new ZipFile(origin)) {
                    ZipEntry entry = jar.getEntry(codeFile);
                    return entry == null ? Optional.empty() : file(own, origin, jar.getInputStream(entry));
                }
            } else if ("file".equals(type.getScheme())) {
                Path root = Path.of(type)
                        .resolve("../".repeat(Path.of(classFile).getNameCount()))
                        .normalize();
                origin = root.toString();
                Path code = root.resolve(codeFile);
                return Files.exists(code)
                        ? file(own || isMainOutput(root), origin, Files.newInputStream(code))
                        : Optional.empty();
            }
            Optional<FileObject> code = open(place, codeFile);
            return code.isEmpty()
                    ? Optional.empty()
                    : file(own, origin, code.get().openInputStream());
        } catch (IOException damaged) {
            return Optional.of(new StoredClasses.File(own, origin, ""));
        }
    }

    /** Whether these are the main classes of the module whose tests are being compiled. */
    private boolean isMainOutput(Path classes) {
        return output.directory()
                .map(Path::normalize)
                .filter(tests -> {
                    String main = MAIN_OUTPUTS.get(String.valueOf(tests.getFileName()));
                    return main != null && tests.resolveSibling(main).equals(classes);
                })
                .isPresent();
    }

    private static Optional<StoredClasses.File> file(boolean own, String origin, InputStream contents)
            throws IOException {
        try (contents) {
            return Optional.of(
                    new StoredClasses.File(own, origin, new String(contents.readAllBytes(), StandardCharsets.UTF_8)));
        }
    }

    private Optional<FileObject> open(Place place, String path) {
        try {
            FileObject file = filer.getResource(place.location(), place.module(), path);
            if (place.location().isOutputLocation()) {
                file.openInputStream().close();
            }
            return Optional.of(file);
        } catch (IOException | RuntimeException absent) {
            // javac has no one way to say that a module is not at a location.
            return Optional.empty();
        }
    }
}
