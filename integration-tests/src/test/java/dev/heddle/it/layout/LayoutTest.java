package dev.heddle.it.layout;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.simpleName;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.ArchConfiguration;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Which package may use which. A rule that matches no class fails, so a renamed package cannot slip out of one. */
class LayoutTest {
    private static final String PROCESSOR = "dev.heddle.processor";
    private static final String RUNTIME = "dev.heddle.runtime";
    private static final String TOOLCHAIN = "dev.heddle.toolchain";
    private static final String MAVEN = "dev.heddle.maven";
    private static final String GRADLE = "dev.heddle.gradle";

    /** Each uses only those before it. */
    private static final List<String> STAGES = List.of(
            "ir", "diagnostics", "signature", "launcher", "frontend", "passes", "lowering", "gpu", "cpu", "c", "jvm");

    private static JavaClasses product;

    @BeforeAll
    static void importProduct() {
        // The rules need only the names of other classes, and reading them all takes seconds.
        product = ArchConfiguration.withThreadLocalScope(configuration -> {
            configuration.setResolveMissingDependenciesFromClassPath(false);
            return new ClassFileImporter()
                    .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
                    .importPackages(
                            "dev.heddle.annotations",
                            "dev.heddle.library",
                            PROCESSOR,
                            RUNTIME,
                            TOOLCHAIN,
                            MAVEN,
                            GRADLE);
        });
    }

    @Test
    void packagesHaveNoCycles() {
        slices().matching("dev.heddle.(**)").should().beFreeOfCycles().check(product);
    }

    @Test
    void everyProcessorPackageIsAStage() {
        classes()
                .that()
                .resideInAPackage(PROCESSOR + ".*..")
                .should()
                .resideInAnyPackage(under(PROCESSOR, STAGES))
                .check(product);
    }

    @Test
    void stagesUseOnlyEarlierStages() {
        for (int i = 0; i < STAGES.size(); i++) {
            mayUseOnly(PROCESSOR, STAGES.get(i), STAGES.subList(0, i));
        }
    }

    @Test
    void backEndsSeeOnlyTheIr() {
        noClasses()
                .that()
                .resideInAnyPackage(under(PROCESSOR, List.of("ir", "passes", "lowering", "gpu", "cpu", "c", "jvm")))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(under(PROCESSOR, List.of("signature", "launcher", "frontend")))
                .check(product);
    }

    /** Others may hold a file or a node as the place of an error, but not look inside. */
    @Test
    void onlyTheFrontEndSeesSyntaxTrees() {
        noClasses()
                .that()
                .resideOutsideOfPackage(PROCESSOR + ".frontend..")
                .should()
                .dependOnClassesThat(resideInAPackage("com.sun.source.tree")
                        .and(not(simpleName("Tree").or(simpleName("CompilationUnitTree")))))
                .check(product);
        noClasses()
                .that()
                .resideOutsideOfPackages(PROCESSOR, PROCESSOR + ".diagnostics", PROCESSOR + ".frontend..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("com.sun.source..")
                .check(product);
    }

    @Test
    void nothingUsesTheJdksInternals() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("com.sun.tools..", "sun..", "jdk.internal..")
                .check(product);
    }

    @Test
    void runtimeLayersUseOnlyLowerLayers() {
        mayUseOnly(RUNTIME, "format", List.of());
        mayUseOnly(RUNTIME, "backend", List.of("format"));
        mayUseOnly(RUNTIME, "fusion", List.of("backend", "format"));
        mayUseOnly(RUNTIME, "launch", List.of("backend", "format"));
        mayUseOnly(RUNTIME, "driver", List.of("backend", "format"));
        mayUseOnly(RUNTIME, "tuning", List.of("backend", "format"));
        mayUseOnly(RUNTIME, "gpu", List.of("driver", "tuning", "host", "backend", "format"));
        mayUseOnly(RUNTIME, "mpi.link", List.of("driver.support", "backend"));
        mayUseOnly(
                RUNTIME,
                "mpi",
                List.of("cpu", "spi.cpu", "fusion", "host", "tuning", "driver.support", "backend", "format"));
        for (String vendor : List.of("cuda", "hip", "opencl")) {
            mayUseOnly(RUNTIME, vendor, List.of("driver", "backend", "format"));
        }
    }

    @Test
    void bindingsStayInTheirPackages() {
        onlyIn("org.bytedeco.cuda..", RUNTIME + ".cuda", TOOLCHAIN + ".compiler");
        onlyIn("org.bytedeco.libffi..", RUNTIME + ".hip", RUNTIME + ".driver.support");
        onlyIn("org.bytedeco.opencl..", RUNTIME + ".opencl");
        onlyIn(
                "org.bytedeco..",
                RUNTIME + ".cuda",
                RUNTIME + ".hip",
                RUNTIME + ".opencl",
                RUNTIME + ".mpi.link",
                RUNTIME + ".driver.support",
                TOOLCHAIN + ".compiler");
    }

    @Test
    void theBuildToolsShareOnlyContractsWithTheRuntime() {
        noClasses()
                .that()
                .resideInAPackage(PROCESSOR + "..")
                .should()
                .dependOnClassesThat(resideInAPackage(RUNTIME + "..")
                        .and(not(resideInAnyPackage(RUNTIME + ".format", RUNTIME + ".spi.cpu"))))
                .check(product);
        noClasses()
                .that()
                .resideInAnyPackage(TOOLCHAIN + "..", MAVEN + "..", GRADLE + "..")
                .should()
                .dependOnClassesThat(resideInAnyPackage(RUNTIME + "..", PROCESSOR + "..")
                        .and(not(resideInAnyPackage(
                                RUNTIME + ".format", RUNTIME + ".driver", RUNTIME + ".driver.clang"))))
                .check(product);
    }

    private static void mayUseOnly(String module, String user, List<String> used) {
        String own = module + "." + user + "..";
        noClasses()
                .that()
                .resideInAPackage(own)
                .should()
                .dependOnClassesThat(resideInAPackage(module + "..")
                        .and(not(resideInAPackage(own)))
                        .and(not(resideInAnyPackage(under(module, used)))))
                .check(product);
    }

    private static void onlyIn(String binding, String... users) {
        noClasses()
                .that()
                .resideOutsideOfPackages(users)
                .should()
                .dependOnClassesThat()
                .resideInAPackage(binding)
                .check(product);
    }

    private static String[] under(String module, List<String> packages) {
        return packages.stream().map(name -> module + "." + name + "..").toArray(String[]::new);
    }
}
