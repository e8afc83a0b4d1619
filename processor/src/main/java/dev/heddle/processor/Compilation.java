package dev.heddle.processor;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TaskEvent;
import com.sun.source.util.TaskListener;
import com.sun.source.util.TreePath;
import com.sun.source.util.Trees;
import dev.heddle.processor.diagnostics.Message;
import dev.heddle.processor.diagnostics.Problem;
import dev.heddle.processor.diagnostics.Reporter;
import dev.heddle.processor.frontend.FrontEnd;
import dev.heddle.processor.frontend.SyntaxDepth;
import dev.heddle.processor.frontend.UnresolvedNames;
import dev.heddle.processor.frontend.store.StoredClasses;
import dev.heddle.processor.frontend.syntax.AnnotationConstants;
import dev.heddle.processor.frontend.syntax.SourceFile;
import dev.heddle.processor.frontend.syntax.Translator;
import dev.heddle.processor.launcher.Launcher;
import dev.heddle.processor.signature.Signatures;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import javax.annotation.processing.FilerException;
import javax.annotation.processing.ProcessingEnvironment;
import javax.annotation.processing.RoundEnvironment;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.TypeElement;
import javax.tools.Diagnostic;
import javax.tools.JavaFileObject;

/**
 * Follows one run of javac. Launchers are written in the processing rounds, from signatures. Bodies wait until javac
 * starts to analyse its first class: typing one during a round breaks valid programs, and any later a helper's tree may
 * already have been desugared.
 */
final class Compilation implements TaskListener {
    private final ProcessingEnvironment environment;
    private final Trees trees;
    private final Reporter reporter;
    private final Output output;
    private final Set<CompilationUnitTree> units = new LinkedHashSet<>();
    /** Classes with kernels. They are kept as trees, since each round makes new elements. */
    private final List<TreePath> awaitingLauncher = new ArrayList<>();

    private final List<TreePath> owners = new ArrayList<>();
    private final Map<TreePath, Problem> faults = new LinkedHashMap<>();
    /** What is written for a file once javac generates its classes. */
    private final Map<SourceFile, Map<String, Optional<String>>> code = new HashMap<>();

    private boolean roundFailed;
    private boolean analysing;
    private boolean generatedLastClass;

    private Compilation(ProcessingEnvironment environment, Trees trees) {
        this.environment = environment;
        this.trees = trees;
        reporter = new Reporter(trees);
        output = new Output(environment);
    }

    /** Files are written through {@code given}, so that a build tool that wrapped javac's environment sees them. */
    static Compilation join(ProcessingEnvironment javac, ProcessingEnvironment given) {
        Compilation compilation = new Compilation(given, Trees.instance(javac));
        JavacTask.instance(javac).addTaskListener(compilation);
        return compilation;
    }

    /** {@code annotated} are the elements that have any of Heddle's annotations. */
    void round(Set<? extends Element> annotated, RoundEnvironment round) {
        roundFailed |= round.errorRaised();
        List<ExecutableElement> methods = annotated.stream()
                .map(element -> element instanceof ExecutableElement ? element : element.getEnclosingElement())
                .filter(ExecutableElement.class::isInstance)
                .map(ExecutableElement.class::cast)
                .distinct()
                // javac also offers classes that are named on its command line, and those have no source.
                .filter(method -> trees.getTree(method.getEnclosingElement()) != null)
                .toList();
        methods.forEach(method -> Signatures.checkModifiers(method, reporter));
        methods.stream()
                .map(method -> (TypeElement) method.getEnclosingElement())
                .distinct()
                .filter(owner -> !Signatures.kernels(owner).isEmpty())
                .map(trees::getPath)
                .forEach(this::add);
        for (TreePath owner : List.copyOf(awaitingLauncher)) {
            if (round.processingOver()
                    || !(Signatures.awaitsTypes(type(owner)) || Signatures.awaitsModifiers(type(owner)))) {
                awaitingLauncher.remove(owner);
                owners.add(owner);
                writeLauncher(type(owner));
            }
        }
    }

    private void add(TreePath owner) {
        awaitingLauncher.add(owner);
        Set<Element> kernels = new HashSet<>(Signatures.kernels(type(owner)));
        if (SyntaxDepth.refuse(owner, member -> kernels.contains(trees.getElement(member)), reporter)) {
            reporter.flush();
        }
    }

    private TypeElement type(TreePath path) {
        return (TypeElement) trees.getElement(path);
    }

    private void writeLauncher(TypeElement owner) {
        Launcher launcher = new Launcher(
                owner,
                Signatures.of(owner, new AnnotationConstants(trees), reporter),
                environment.getElementUtils(),
                reporter);
        try {
            output.source(launcher.qualifiedName(), launcher.source(), owner);
        } catch (IOException e) {
            reporter.error(owner, Message.CANNOT_WRITE.with(launcher.qualifiedName(), e));
        }
    }

    @Override
    public void started(TaskEvent event) {
        if (event.getKind() == TaskEvent.Kind.ENTER) {
            units.add(event.getCompilationUnit());
        } else if (event.getKind() == TaskEvent.Kind.ANALYZE) {
            generatedLastClass &= event.getSourceFile().isNameCompatible("package-info", JavaFileObject.Kind.SOURCE);
            if (!analysing) {
                analysing = true;
                DeepStack.run(this::compileKernels);
            }
        } else if (event.getKind() == TaskEvent.Kind.GENERATE) {
            generatedLastClass = true;
            writeCode(new SourceFile(event.getCompilationUnit()));
        }
    }

    private void compileKernels() {
        reporter.flush();
        Translator program = new Translator(
                trees,
                environment.getElementUtils(),
                environment.getTypeUtils(),
                units,
                new StoredClasses(new ClassPath(environment, output)));
        program.files().forEach((file, unit) -> code.put(file, Stamps.files(file, unit)));
        if (!owners.isEmpty()) {
            Pipeline pipeline = new Pipeline(new FrontEnd(program, reporter), reporter, output);
            pipeline.compile(owners.stream()
                            .flatMap(owner ->
                                    Signatures.of(type(owner), new AnnotationConstants(trees), reporter).stream())
                            .toList())
                    .forEach(fault -> faults.put(trees.getPath(fault.kernel()), fault.problem()));
            reporter.flush();
        }
    }

    private void writeCode(SourceFile file) {
        try {
            output.code(Objects.requireNonNullElse(code.remove(file), Map.of()));
        } catch (FilerException severalModules) {
            // Such a compilation has no one output. A kernel that needs this code is refused.
        } catch (IOException | UncheckedIOException e) {
            print(Diagnostic.Kind.ERROR, Message.CANNOT_WRITE.with("the code of " + file.name(), e));
        }
    }

    @Override
    public void finished(TaskEvent event) {
        if (event.getKind() == TaskEvent.Kind.COMPILATION) {
            finish();
        }
    }

    private void finish() {
        // javac generates nothing after an error. So these kernels were valid Java, and still could not be compiled.
        if (generatedLastClass) {
            faults.forEach(reporter::error);
        }
        reporter.flush();
        boolean stoppedEarly = !analysing && !owners.isEmpty() && !roundFailed && !reporter.hasErrors();
        if (stoppedEarly && units.stream().noneMatch(unit -> UnresolvedNames.existIn(unit, trees))) {
            print(Diagnostic.Kind.MANDATORY_WARNING, Message.BODIES_NOT_COMPILED.with());
        }
    }

    private void print(Diagnostic.Kind kind, Problem problem) {
        environment.getMessager().printMessage(kind, problem.tagged());
    }
}
