package dev.slotgate.sandbox.outputs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slotgate.events.OutputFile;
import dev.slotgate.events.Request;
import dev.slotgate.sandbox.grants.Host;
import dev.slotgate.sandbox.grants.OpenGrants;
import dev.slotgate.sandbox.grants.Workspace;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Digests;
import dev.slotgate.schemas.Refusal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DeclaredOutputsTest {
    private Host host;
    private Path out;
    private Request.Builder request;

    @BeforeEach
    void makeOutputFolder(@TempDir Path root) throws Exception {
        host = Host.personal(root);
        out = Files.createDirectory(root.resolve("out"));
        request = Host.launch().setOutputDir(out.toString());
    }

    @Test
    void writtenFilesComeBackWithSizeHashAndText() throws Exception {
        Collected collected = step("mkdir sub; printf '{\"n\":1}' > sub/r.json; : > empty", "sub/r.json", "empty");

        assertThat(collected.failure()).isEmpty();
        assertThat(collected.files())
                .containsExactly(
                        new OutputFile("sub/r.json", 7L, Digests.sha256Hex("{\"n\":1}".getBytes(UTF_8)), "{\"n\":1}"),
                        new OutputFile("empty", 0L, Digests.sha256Hex(new byte[0]), ""));
    }

    @Test
    void textIsOnlyForUtf8UpTo64KiB() throws Exception {
        Collected collected = step(
                "yes | head -c 65536 > fits; yes | head -c 65537 > long; printf '\\377' > binary",
                "fits",
                "long",
                "binary");

        assertThat(collected.files()).extracting(file -> file.getText() != null).containsExactly(true, false, false);
        assertThat(collected.files().get(1).getSha256())
                .isEqualTo(Digests.sha256Hex(Files.readAllBytes(out.resolve("long"))));
    }

    @Test
    void missingOutputFailsAndTheOthersAreKept() throws Exception {
        Collected collected = step("echo x > here", "gone", "here");

        assertThat(collected.failure().map(Refusal::code)).contains(Code.OUTPUT_MISSING);
        assertThat(collected.files()).extracting(OutputFile::getName).containsExactly("here");
    }

    @Test
    void launchWithoutOutputsNeedsNoFolder() throws Exception {
        request = Host.launch();

        assertThat(step("true").failure()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"true", "cat r", "chmod 600 r", "mv r t; mv t r", "mv older r"})
    void earlierAttemptsFileIsStale(String script) throws Exception {
        shell("echo 1 > r; echo 2 > older");

        assertFails(step(script, "r"), Code.OUTPUT_STALE);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "echo 1 > r",
                "echo 1 > t; mv t r",
                "rm r; echo 1 > r",
                "cp -p source r",
                "rm r; cp -p source r",
                "echo 1 > t; ln -f t r"
            })
    void rewriteWithTheSameBytesCounts(String script) throws Exception {
        shell("echo 1 > source; cp -p source r");

        assertThat(step(script, "r").files()).extracting(OutputFile::getText).containsExactly("1\n");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "mkdir -p d/r",
                "mkdir d; mkfifo d/r",
                "mkdir d; echo 1 > t; ln -s ../t d/r",
                "mkdir t; echo 1 > t/r; ln -s t d",
                "mkdir d; ln ../other d/r; touch d/r",
                "mkdir d; truncate -s 1T d/r"
            })
    void onlyAnOrdinaryFileOfTheStepsOwnIsRead(String script) throws Exception {
        shell("echo private > ../other");

        assertFails(step(script, "d/r"), Code.OUTPUT_INVALID);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                " ",
                "{",
                "{} {}",
                "1 2",
                "[1,]",
                "{} hunter2",
                "hunter2",
                "\"open",
                "NaN",
                "\"\\377\"",
                "{}\\000"
            })
    void jsonMustBeExactlyOneValue(String content) throws Exception {
        Collected collected = step("printf '" + content + "' > r.JSON", "r.JSON");

        assertFails(collected, Code.OUTPUT_INVALID);
        assertThat(collected.failure().orElseThrow().message()).doesNotContain("hunter2");
    }

    @Test
    void largeJsonIsCheckedToItsEnd() throws Exception {
        String open = "printf '[\"'; head -c 30000000 /dev/zero | tr '\\0' x; printf '\"'";

        assertFails(step("(" + open + ") > r.json", "r.json"), Code.OUTPUT_INVALID);
        assertThat(step("echo ']' >> r.json", "r.json").files())
                .extracting(OutputFile::getSha256)
                .containsExactly(Digests.sha256Hex(Files.readAllBytes(out.resolve("r.json"))));
    }

    @Test
    void blockedFileIsNotHandedBack() throws Exception {
        request.setBlocked(List.of(Files.createDirectory(out.resolve("keys")).toString()));

        assertFails(step("echo 1 > keys/r", "keys/r"), Code.OUTPUT_INVALID);
    }

    @ParameterizedTest
    @ValueSource(strings = {"chmod 755 d; chmod 600 d/r", "chmod 700 d; chmod 644 d/r"})
    void fileThatTheSlotCannotReadIsNotHandedBack(String closing) throws Exception {
        host = Host.withSlots(host.root());
        out = host.root().resolve("ws/out");
        request = Host.launch().setUser("alice").setOutputDir("out");

        Collected collected = step("mkdir d; echo 1 > d/r; " + closing, "d/r");

        assertFails(collected, Code.OUTPUT_INVALID);
        assertThat(collected.failure().orElseThrow().blockedAt().getUid()).isZero();
    }

    private static void assertFails(Collected collected, Code code) {
        assertThat(collected.failure().map(Refusal::code)).contains(code);
        assertThat(collected.files()).isEmpty();
    }

    private Collected step(String script, String... names) throws Exception {
        Collected collected;
        try (OpenGrants grants = new Workspace().open(host.approve(request), host.policy(), change -> {})) {
            DeclaredOutputs outputs = DeclaredOutputs.expect(grants, List.of(names));
            shell(script);
            collected = outputs.collect();
        }
        assertThat(host.openDescriptors()).isEmpty();
        return collected;
    }

    private void shell(String script) throws Exception {
        assertThat(new ProcessBuilder("sh", "-ec", script)
                        .directory(out.toFile())
                        .start()
                        .waitFor())
                .isZero();
    }
}
