package dev.heddle.it.layout;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePath;
import com.sun.source.util.Trees;
import dev.heddle.it.support.ChildProcess;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.lang.model.element.Modifier;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** javac's own check cannot ask for comments on types without asking for every {@code @param} too. */
class JavadocTest {
    @ParameterizedTest
    @ValueSource(
            strings = {"annotations", "runtime", "processor", "library", "toolchain", "maven-plugin", "gradle-plugin"})
    void everyPublicTypeHasAComment(String module) throws IOException {
        JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
        List<String> bare = new ArrayList<>();
        try (Stream<Path> all = Files.walk(ChildProcess.ROOT.resolve(module + "/src/main/java"));
                StandardJavaFileManager files = javac.getStandardFileManager(null, null, StandardCharsets.UTF_8)) {
            List<Path> sources =
                    all.filter(file -> file.toString().endsWith(".java")).toList();
            JavacTask task = (JavacTask)
                    javac.getTask(null, files, null, null, null, files.getJavaFileObjectsFromPaths(sources));
            for (CompilationUnitTree unit : task.parse()) {
                unit.getTypeDecls().forEach(type -> findBare(Trees.instance(task), TreePath.getPath(unit, type), bare));
            }
        }
        assertThat(bare).isEmpty();
    }

    private static void findBare(Trees trees, TreePath path, List<String> bare) {
        if (path.getLeaf() instanceof ClassTree type
                && type.getModifiers().getFlags().contains(Modifier.PUBLIC)) {
            if (trees.getDocComment(path) == null) {
                bare.add(type.getSimpleName() + " in "
                        + path.getCompilationUnit().getSourceFile().getName());
            }
            type.getMembers().forEach(member -> findBare(trees, new TreePath(path, member), bare));
        }
    }
}
