package dev.heddle.processor;

import dev.heddle.processor.support.Oracle;
import dev.heddle.processor.support.Programs;
import dev.heddle.processor.support.Project;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The constructs of the kernel language, against the methods themselves. */
class LanguageTest {
    @ParameterizedTest
    @ValueSource(strings = {"Flow", "Data", "Everyday"})
    void kernelsGiveJavasAnswersAndFailures(String program, @TempDir Path directory) throws Exception {
        Project project = new Project(directory)
                .options("-Xlint:-fallthrough")
                .source(program, Programs.text(program))
                .build();

        Oracle.check(project, program);
    }
}
