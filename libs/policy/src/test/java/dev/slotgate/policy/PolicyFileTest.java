package dev.slotgate.policy;

import static dev.slotgate.policy.Fixtures.BASE;
import static dev.slotgate.policy.Fixtures.parse;
import static dev.slotgate.policy.Fixtures.policy;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.slotgate.schemas.AbsolutePath;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PolicyFileTest {
    @TempDir
    Path folder;

    @Test
    void optionalKeysDefaultToTheCautiousChoice() {
        Policy policy = parse("{workspace: /srv/ws, service: {uid: 5, gid: 6}, sharedGid: 7}");

        assertThat(policy.service()).isEqualTo(new ServiceAccount(5, 6, List.of(7L)));
        assertThat(policy.hosts()).containsExactly("local");
        assertThat(policy.slots()).isEmpty();
        assertThat(policy.secretsDir()).isEqualTo(AbsolutePath.of("/etc/slotgate/secrets"));
        assertThat(policy.allowsAppAccount()).isFalse();
        assertThat(policy.allowsHostNetwork("alice")).isFalse();
        assertThat(policy.inCanary("alice")).isTrue();
        assertThat(policy.headlessScopes()).isEqualTo(8);
        assertThat(policy.requestTtl()).isEqualTo(Duration.ofMinutes(10));
    }

    @Test
    void foldersFollowFromTheRoots() {
        Policy policy = policy();
        Slot slot = policy.slotOf("alice").orElseThrow();

        assertThat(policy.slot("slot08")).contains(new Slot("slot08", "alice", 61008, 61008));
        assertThat(policy.tree("alice")).hasToString("/srv/ws/_users/alice");
        assertThat(policy.runFolder(slot)).hasToString("/srv/slots/run/slot08");
        assertThat(policy.stateFolder(slot)).hasToString("/srv/slots/state/slot08");
        assertThat(policy.homeFolder(slot)).hasToString("/srv/slots/home/slot08");
        assertThatThrownBy(() -> policy.tree("../x")).isInstanceOf(IllegalArgumentException.class);
    }

    @Test
    void exampleInTheManualIsValid() throws IOException {
        String manual = Files.readString(Path.of("../../docs/reference/policy.md"));
        int start = manual.indexOf("```yaml") + "```yaml".length();

        assertThat(parse(manual.substring(start, manual.indexOf("```", start))).slots())
                .hasSize(2);
    }

    @ParameterizedTest
    @CsvSource({"UTF-8, true", "UTF-16LE, true", "UTF-16BE, true", "UTF-16LE, false", "UTF-16BE, false"})
    void encodingAndLineEndsDoNotMatter(String charset, boolean byteOrderMark) throws Exception {
        String text = (byteOrderMark ? "\uFEFF" : "") + (BASE + "canary: [zoë]\n").replace("\n", "\r\n\r\n");

        assertThat(PolicyFile.read(write(text.getBytes(Charset.forName(charset)))))
                .isEqualTo(policy("canary: [zoë]"));
    }

    @Test
    void hashIgnoresSpelling() {
        Policy respelt = parse("""
                # The same, as somebody else would write it.
                slots:
                  "slot09": {gid: 61009, uid: "61009", user: bob}
                  slot08:
                    user: alice
                    uid: &id 61008
                    gid: *id
                sharedGid: 61001
                service: {gid: 61000, uid: 61000}
                hostRoots:
                  - /opt/tools/
                  - /opt//tools
                secretsDir: /etc/./secrets/
                scopeRoot: /run/scopes/
                slotRoot: /srv/slots/
                workspace: /srv/ws/
                canary:
                appAccount: Refuse
                allowHostNetwork: FALSE
                requestTtlSeconds: 600
                """);

        assertThat(respelt.hash()).isEqualTo(policy().hash());
    }

    @Test
    void hashFollowsEverySetting() {
        Stream<Policy> added = Stream.of(
                        "",
                        "hosts: [a]",
                        "canary: [bob]",
                        "appAccount: allow",
                        "allowHostNetwork: true",
                        "allowHostNetwork: [bob]",
                        "headlessScopes: 1",
                        "requestTtlSeconds: 1")
                .map(Fixtures::policy);
        Stream<Policy> changed = Stream.of(
                        "/ws",
                        "/slots",
                        "/scopes",
                        "/secrets",
                        "/tools",
                        "uid: 61000",
                        "gid: 61000",
                        "61001",
                        "slot08",
                        "alice",
                        "uid: 61008",
                        "gid: 61008")
                .map(part -> parse(BASE.replace(part, part + "1")));

        assertThat(Stream.concat(added, changed).map(Policy::hash)).doesNotHaveDuplicates();
    }

    @ParameterizedTest
    @ValueSource(strings = {"007", "1e3", "0x1F", "no", "true", "2026-01-01", "a.b@example.com"})
    void userNameStaysAsWritten(String user) {
        Policy policy = parse(BASE.replace("alice", user) + "canary: [" + user + "]");

        assertThat(policy.slotOf(user)).isPresent();
        assertThat(policy.inCanary(user)).isTrue();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            workspace:   | workSpace:       | 1  | the nearest valid key is workspace
            hostRoots    | hostroot         | 5  | the nearest valid key is hostRoots
            user: bob    | usr: bob         | 10 | the nearest valid key is user
            slot09       | slot08           | 10 | repeated key "slot08", first set on line 9
            bob          | alice            | 10 | slots.slot09.user repeats alice
            uid: 61009   | uid: 61008       | 10 | slots.slot08.uid on line 9
            gid: 61009   | gid: 61008       | 10 | slots.slot08.gid on line 9
            uid: 61009   | uid: 61000       | 10 | service.uid on line 6
            gid: 61009   | gid: 61000       | 10 | service.gid on line 6
            gid: 61009   | gid: 61001       | 10 | sharedGid on line 7
            uid: 61009   | uid: 0           | 10 | must not be 0
            uid: 61000   | uid: 0           | 6  | must not be 0
            61001        | 0                | 7  | must not be 0
            uid: 61009   | uid: 4294967295  | 10 | from 1 to 4278190079
            uid: 61009   | uid: -1          | 10 | from 1 to 4278190079
            uid: 61009   | uid: 0100        | 10 | a whole number
            ', gid: 61009' | ''             | 10 | slots.slot09 lacks the key gid
            slot09       | app              | 10 | cannot be named "app"
            slot09       | a/b              | 10 | cannot name a slot
            bob          | ..               | 10 | a user's name
            /srv/ws      | ws               | 1  | an absolute path
            /srv/ws      | ''               | 1  | not empty
            [/opt/tools] | /opt/tools       | 5  | a list
            /etc/secrets | /srv/ws/secrets  | 4  | secrets could be granted
            /opt/tools   | /etc             | 5  | secrets could be granted
            /opt/tools   | /etc/secrets/bob | 5  | secrets could be granted
            /run/scopes  | /srv/slots/s     | 3  | scope could be granted
            /run/scopes  | /etc/secrets     | 4  | a scope could hold secrets
            /opt/tools   | /srv/ws/_users   | 5  | granted as the host's
            /srv/slots   | /srv/ws/_users/a | 2  | must not lie in /srv/ws/_users
            /srv/ws      | /srv/slots/run/a | 2  | must not lie in /srv/slots/run
            """)
    void faultNamesItsLine(String sound, String faulty, int line, String message) throws IOException {
        assertThat(problems(BASE.replace(sound, faulty))).singleElement().satisfies(problem -> {
            assertThat(problem.line()).isEqualTo(line);
            assertThat(problem.message()).contains(message);
        });
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "sharedGid: 61001",
                "hosts: []",
                "hosts: [a b]",
                "hosts: [a.b, a_b]",
                "appAccount: maybe",
                "allowHostNetwork: alice",
                "headlessScopes: 1.5",
                "requestTtlSeconds: 0",
                "canary: [alice",
                "canary: *nowhere",
                "canary: &loop [*loop]",
                "canary: !!java.io.File [x]",
                "\tcanary: []",
                "canary: [\0]",
                "[a]: b",
                "--- {}"
            })
    void faultyLastLineIsNamed(String line) throws IOException {
        assertThat(problems(BASE + line)).extracting(PolicyProblem::line).containsExactly(11);
    }

    @Test
    void allProblemsAreReportedAtOnceWithTheFilesName() throws IOException {
        Path file = write((BASE.replace("/srv/ws", "ws").replace("61001", "0") + "canry: []").getBytes(UTF_8));

        assertThatThrownBy(() -> PolicyFile.read(file))
                .hasMessageContainingAll(file + ", line 1: ", file + ", line 7: ", file + ", line 11: ");
    }

    @Test
    void deepNestingIsRefused() throws IOException {
        assertThat(problems("canary: " + "[".repeat(500_000)))
                .singleElement()
                .extracting(PolicyProblem::message)
                .asString()
                .containsIgnoringCase("nesting");
    }

    @Test
    void aliasBombIsRefused() throws IOException {
        StringBuilder bomb = new StringBuilder("a0: &a0 [x]\n");
        for (int i = 1; i < 30; i++) {
            bomb.append("a%d: &a%d [%s]\n".formatted(i, i, ("*a" + (i - 1) + ", ").repeat(9)));
        }

        assertThat(problems(bomb.toString()))
                .singleElement()
                .extracting(PolicyProblem::message)
                .asString()
                .contains("aliases");
    }

    @Test
    void unreadableFileSaysWhy() throws IOException {
        assertThatThrownBy(() -> PolicyFile.read(folder.resolve("none"))).hasMessageContaining("none: no such file");
        assertThatThrownBy(() -> PolicyFile.read(folder)).hasMessageContaining("not a regular file");
        assertThatThrownBy(() -> PolicyFile.read(write(new byte[0]))).hasMessageContaining("empty");
        assertThatThrownBy(() -> PolicyFile.read(write(new byte[3 << 20]))).hasMessageContaining("larger than");
        assertThatThrownBy(() -> PolicyFile.read(write((BASE + "canary: [zoë]").getBytes(ISO_8859_1))))
                .hasMessageContaining("line 11: not valid UTF-8");
    }

    private List<PolicyProblem> problems(String text) throws IOException {
        Path file = write(text.getBytes(UTF_8));
        return catchThrowableOfType(PolicyException.class, () -> PolicyFile.read(file))
                .problems();
    }

    private Path write(byte[] content) throws IOException {
        return Files.write(folder.resolve("policy.yaml"), content);
    }
}
