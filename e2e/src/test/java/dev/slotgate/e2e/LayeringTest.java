package dev.slotgate.e2e;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.slotgate.e2e.harness.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The layering, checked on the compiled classes of every module in the reactor. */
class LayeringTest {
    private static final String[] QUARKUS = {"io.quarkus..", "io.smallrye..", "jakarta..", "org.eclipse.microprofile.."
    };
    private static final List<String> SERVICES =
            List.of("admission", "launcher", "artifact", "audit", "egress", "gateway");

    private static JavaClasses product;

    @BeforeAll
    static void importModules() throws IOException {
        List<Path> folders = Pattern.compile("<module>(.+)</module>")
                .matcher(Files.readString(Checkout.ROOT.resolve("pom.xml")))
                .results()
                .map(module -> module.group(1))
                .filter(module -> !List.of("dist", "e2e").contains(module))
                .map(module -> Checkout.ROOT.resolve(module).resolve("target/classes"))
                .toList();
        assertThat(folders).isNotEmpty().allSatisfy(folder -> assertThat(folder).isNotEmptyDirectory());
        product = new ClassFileImporter().importPaths(folders);
    }

    @Test
    void noServiceDependsOnAnother() {
        slices().matching("dev.slotgate.(*)..")
                .that(describe("are services", slice -> SERVICES.contains(slice.getNamePart(1))))
                .should()
                .notDependOnEachOther()
                .check(product);
    }

    @Test
    void onlyTheStandaloneAssemblyDependsOnAService() {
        String[] services = SERVICES.stream().map(LayeringTest::module).toArray(String[]::new);

        noClasses()
                .that()
                .resideOutsideOfPackages(services)
                .and()
                .resideOutsideOfPackage(module("standalone"))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(services)
                .check(product);
    }

    @Test
    void policyUsesNoKafka() {
        assertAvoids("policy", "org.apache.kafka..", module("client"));
    }

    @Test
    void sandboxUsesNoKafka() {
        assertAvoids("sandbox", "org.apache.kafka..", module("client"));
    }

    @Test
    void hostAgentKnowsNothingOfSandboxes() {
        assertAvoids("hostagent", module("sandbox"));
    }

    @Test
    void policyHasNoAccessToWorkspaceFiles() {
        assertAvoids("policy", module("hostfs"), "jnr..");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "policy",
                "client",
                "cli",
                "schemas",
                "events",
                "hostfs",
                "sandbox",
                "keys",
                "terminal",
                "proxy",
                "images",
                "unprivileged"
            })
    void plainLibraryUsesNoQuarkus(String name) {
        assertAvoids(name, QUARKUS);
        assertAvoids(name, module("service"), module("hostagent"));
    }

    @Test
    void modulesFormNoCycle() {
        slices().matching("dev.slotgate.(*)..").should().beFreeOfCycles().check(product);
    }

    private static void assertAvoids(String name, String... packages) {
        noClasses()
                .that()
                .resideInAPackage(module(name))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(packages)
                .check(product);
    }

    private static String module(String name) {
        return "dev.slotgate." + name + "..";
    }
}
