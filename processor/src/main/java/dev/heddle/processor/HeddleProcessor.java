package dev.heddle.processor;

import com.google.auto.service.AutoService;
import dev.heddle.processor.diagnostics.Message;
import dev.heddle.processor.diagnostics.Problem;
import java.util.Set;
import javax.annotation.processing.AbstractProcessor;
import javax.annotation.processing.ProcessingEnvironment;
import javax.annotation.processing.Processor;
import javax.annotation.processing.RoundEnvironment;
import javax.annotation.processing.SupportedAnnotationTypes;
import javax.annotation.processing.SupportedOptions;
import javax.lang.model.SourceVersion;
import javax.lang.model.element.Element;
import javax.lang.model.element.TypeElement;
import javax.tools.Diagnostic;
import org.jspecify.annotations.Nullable;

/** Compiles the kernels that javac finds: a launcher for each class, and each kernel's code as resources. */
@AutoService(Processor.class)
@SupportedAnnotationTypes("dev.heddle.annotations.*")
@SupportedOptions(Output.DUMP_OPTION)
public final class HeddleProcessor extends AbstractProcessor {
    private @Nullable Compilation compilation;

    /** For the compiler's service loader. */
    public HeddleProcessor() {}

    /** javac calls this even if no file has a kernel, which is how a helper compiled on its own is noticed. */
    @Override
    public synchronized void init(ProcessingEnvironment environment) {
        super.init(environment);
        compilation = JavacEnvironment.find(environment)
                .map(javac -> Compilation.join(javac, environment))
                .orElse(null);
    }

    @Override
    public SourceVersion getSupportedSourceVersion() {
        return SourceVersion.latestSupported();
    }

    @Override
    @SuppressWarnings("DoNotClaimAnnotations") // -Xlint:processing warns of annotations that nobody claims.
    public boolean process(Set<? extends TypeElement> annotations, RoundEnvironment round) {
        Compilation current = compilation;
        if (current != null) {
            Set<? extends Element> annotated =
                    round.getElementsAnnotatedWithAny(annotations.toArray(TypeElement[]::new));
            DeepStack.run(() -> current.round(annotated, round));
        } else if (!annotations.isEmpty()) {
            Problem problem = Message.NOT_JAVAC.with(processingEnv.getClass().getName());
            Element first = round.getElementsAnnotatedWith(
                            annotations.iterator().next())
                    .iterator()
                    .next();
            processingEnv.getMessager().printMessage(Diagnostic.Kind.ERROR, problem.tagged(), first);
        }
        return true;
    }
}
