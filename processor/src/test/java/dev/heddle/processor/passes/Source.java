package dev.heddle.processor.passes;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.Trees;
import dev.heddle.processor.diagnostics.Reporter;
import dev.heddle.processor.frontend.FrontEnd;
import dev.heddle.processor.frontend.store.StoredClasses;
import dev.heddle.processor.frontend.syntax.AnnotationConstants;
import dev.heddle.processor.frontend.syntax.Translator;
import dev.heddle.processor.ir.Kernel;
import dev.heddle.processor.ir.KernelForms;
import dev.heddle.processor.signature.Signatures;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import javax.lang.model.element.TypeElement;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;

/** Gives the passes their input the way users do: as Java. */
final class Source {
    private Source() {}

    /** The one kernel among these members of a class, as the front end lowers it. */
    static Kernel lower(String members) {
        JavaFileObject file = new SimpleJavaFileObject(URI.create("string:///K.java"), JavaFileObject.Kind.SOURCE) {
            @Override
            public CharSequence getCharContent(boolean ignoreEncodingErrors) {
                return "import dev.heddle.annotations.*; class K { " + members + "}";
            }
        };
        DiagnosticCollector<JavaFileObject> said = new DiagnosticCollector<>();
        JavacTask task = (JavacTask) ToolProvider.getSystemJavaCompiler()
                .getTask(null, null, said, List.of("-proc:none"), null, List.of(file));
        try {
            CompilationUnitTree unit = task.parse().iterator().next();
            TypeElement owner = (TypeElement) task.analyze().iterator().next();
            assertThat(said.getDiagnostics()).isEmpty();
            Trees trees = Trees.instance(task);
            Reporter reporter = new Reporter(trees);
            return new FrontEnd(
                            new Translator(
                                    trees,
                                    task.getElements(),
                                    task.getTypes(),
                                    List.of(unit),
                                    new StoredClasses(name -> Optional.empty())),
                            reporter)
                    .lower(Signatures.of(owner, new AnnotationConstants(trees), reporter)
                            .get(0))
                    .orElseThrow()
                    .kernel();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A stencil over {@code float[] u} and {@code x}, optimised and checked against its written form. */
    static KernelForms row(String body) {
        return optimise("@Stencil static float k(float[] u, int n, @Index int x) {" + body + "}");
    }

    static KernelForms optimise(String members) {
        KernelForms forms = Passes.run(lower(members));
        Element.assertFormsAgree(forms);
        return forms;
    }
}
