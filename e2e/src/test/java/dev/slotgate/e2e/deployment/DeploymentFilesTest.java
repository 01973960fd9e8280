package dev.slotgate.e2e.deployment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.slotgate.e2e.harness.Command;
import dev.slotgate.e2e.harness.Exited;
import dev.slotgate.e2e.harness.Tree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What can be learnt of the deployment's files without starting anything. */
class DeploymentFilesTest {
    private Path project;

    @BeforeEach
    void init(@TempDir Path root) throws IOException {
        project = new Layout(root).project();
    }

    @Test
    void composeAcceptsTheFileAndPublishesOnLoopbackOnly() {
        String config = compose().arguments("config").run().orFail().stdout();

        // Compose 1 prints a port on one line, and later versions as a map.
        assertThat(config.lines().filter(line -> line.matches(" *(host_ip: .*|- [\\d.:]+/tcp)")))
                .hasSize(5)
                .allMatch(line -> line.contains("127.0.0.1"));
    }

    @Test
    void composeHasNoPasswordsOfItsOwn() throws IOException {
        Files.delete(project.resolve(".env"));

        Exited config = compose().arguments("config").run();

        assertThat(config.code()).isNotZero();
        assertThat(config.stderr()).contains("run deploy/init");
    }

    @ParameterizedTest
    @ValueSource(strings = {"slotgate-launcher.service", "slotgate-artifact.service", "slotgate-egress.service"})
    void systemdFindsNoFaultInTheUnit(String unit) {
        assumeTrue(works(Command.of("env", "systemd-analyze", "--version")), "systemd-analyze is not installed");
        assumeTrue(Files.isExecutable(Path.of("/usr/bin/java")), "the units need /usr/bin/java");

        Exited verify = Command.of("systemd-analyze", "verify", UnitFile.FOLDER.resolve(unit))
                .run()
                .orFail();

        // An unknown option is only a warning.
        assertThat(verify.stdout() + verify.stderr()).doesNotContain("slotgate-");
    }

    @Test
    void containersCanReadAllThatIsMountedIntoThem() {
        Exited closed = Command.of(
                        "find",
                        "deploy/kafka",
                        "deploy/site/kafka",
                        "deploy/site/admission",
                        "deploy/site/audit",
                        "deploy/site/gateway")
                .arguments("!", "-perm", "-o+r", "-o", "-perm", "-u+x", "!", "-perm", "-o+x")
                .in(project)
                .run();

        assertThat(closed.orFail().stdout()).isEmpty();
    }

    @Test
    void initKeepsItsSecretsPrivateAndNeverReplacesThem() throws IOException {
        String secrets = Files.readString(project.resolve(".env"));

        Exited again = Command.of(project.resolve("deploy/init")).run().expect(2);

        assertThat(again.stderr()).contains(".env exists");
        assertThat(project.resolve(".env")).hasContent(secrets);
        assertThat(Tree.entry(project.resolve(".env")).mode()).isEqualTo("0600");
        assertThat(Tree.entry(project.resolve("deploy/site")).mode()).isEqualTo("0700");
    }

    @ParameterizedTest
    @CsvSource({
        "root, web1, there is no role",
        "host, web1, a host's name",
        "host:*, web1, a host's name",
        "sre, *, is not one user"
    })
    void aclScriptGrantsNothingOnBadInput(String role, String user, String error) {
        Exited exited = Command.of(project.resolve("deploy/kafka/acls"), "grant", role, user, "--version")
                .env("KAFKA_ACLS", "echo")
                .run()
                .expect(2);

        assertThat(exited.stderr()).contains(error);
        assertThat(exited.stdout()).isEmpty();
    }

    private Command compose() {
        for (List<String> program : List.of(List.of("docker", "compose"), List.of("docker-compose"))) {
            if (works(withoutEngine(program).arguments("version", "--short"))) {
                return withoutEngine(program);
            }
        }
        return abort("neither docker compose nor docker-compose is installed");
    }

    private Command withoutEngine(List<String> program) {
        return Command.of(program.toArray())
                .under("env")
                .env("PATH", System.getenv("PATH"))
                .env("HOME", project)
                .env("DOCKER_HOST", "unix://" + project.resolve("none.sock"))
                .in(project);
    }

    private static boolean works(Command command) {
        return command.run().code() == 0;
    }
}
