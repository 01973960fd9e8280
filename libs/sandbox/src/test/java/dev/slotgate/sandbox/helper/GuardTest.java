package dev.slotgate.sandbox.helper;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slotgate.sandbox.mounts.Guard;
import dev.slotgate.sandbox.mounts.HostPaths;
import dev.slotgate.sandbox.step.Exit;
import dev.slotgate.schemas.TraceMode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The host saves a new file over a restricted one while the step does nothing but try it. */
class GuardTest {
    private static final int ROUNDS = 10;

    @RegisterExtension
    final TestHost host = new TestHost();

    private Path snatch;

    @BeforeEach
    void compile() throws Exception {
        snatch = host.compile("snatch", "-pthread");
    }

    @ParameterizedTest
    @CsvSource({"true, FULL", "true, OFF", "false, FULL", "false, OFF"})
    void replacedBlockedFileIsNotReadEvenByASecondThread(boolean writable, TraceMode trace) throws Exception {
        for (int round = 0; round < ROUNDS; round++) {
            Path file = host.file("w/.env", "old");
            TestStep step = snatching("read", file).blocked(file).trace(trace);
            RunningStep running = (writable ? step.write(file.getParent()) : step.read(file.getParent())).startUp();

            replace(file);

            assertKilledFor(running, Guard.Kind.BLOCKED, file);
            assertThat(step.stdout()).isEqualTo("up\n");
            assertThat(step.failed().isEmpty() || trace != TraceMode.OFF).isTrue();
        }
    }

    @ParameterizedTest
    @CsvSource({"truncate, FULL", "truncate, OFF", "remove, FULL"})
    void replacedReadOnlyFileIsNotChanged(String attempt, TraceMode trace) throws Exception {
        for (int round = 0; round < ROUNDS; round++) {
            Path file = host.file("w/.env", "old");
            RunningStep running = snatching(attempt, file)
                    .write(file.getParent())
                    .readOnly(file)
                    .trace(trace)
                    .startUp();

            replace(file);

            assertKilledFor(running, Guard.Kind.READ_ONLY, file);
            assertThat(file).hasContent("TOKEN");
        }
    }

    @Test
    void blockedFileThatAppearsLaterIsNotRead() throws Exception {
        Path file = host.folder("r").resolve(".env");
        TestStep step = snatching("read", file).read(file.getParent()).absent(file);
        RunningStep running = step.startUp();

        replace(file);

        assertKilledFor(running, Guard.Kind.BLOCKED, file);
        assertThat(step.stdout()).isEqualTo("up\n");
    }

    @Test
    void replacedHiddenFolderEndsTheStep() throws Exception {
        Path secrets = host.folder("w/secrets");
        RunningStep running = host.sh("echo up; while :; do cat /dev/null; done")
                .write(secrets.getParent())
                .hidden(secrets)
                .startUp();

        Files.move(secrets, secrets.resolveSibling("old"));

        assertKilledFor(running, Guard.Kind.HIDDEN, secrets);
    }

    @Test
    void readGrantStaysLiveAndOutlastsTheRemovalOfItsBlockedFile() throws Exception {
        Path file = host.file("r/.env", "old");
        TestStep step = host.sh("echo up; until cat later 2> /dev/null; do :; done")
                .read(file.getParent())
                .cwd(file.getParent())
                .blocked(file);
        RunningStep running = step.startUp();

        Files.delete(file);
        replace(file.resolveSibling("later"));

        assertThat(running.await(TestHost.TIMEOUT)).contains(new Exit.Exited(0));
        assertThat(step.stdout()).isEqualTo("up\nTOKEN");
    }

    private TestStep snatching(String attempt, Path file) throws IOException {
        return host.command(snatch.toString(), attempt, file.toString()).read(snatch);
    }

    private void replace(Path file) throws IOException {
        Files.move(host.file("next", "TOKEN"), file, StandardCopyOption.ATOMIC_MOVE);
    }

    private static void assertKilledFor(RunningStep running, Guard.Kind kind, Path path) throws Exception {
        assertThat(running.await(TestHost.TIMEOUT)).contains(new Exit.Signalled(9));
        assertThat(running.brokenGuard().orElseThrow())
                .extracting(Guard::kind, Guard::path)
                .containsExactly(kind, HostPaths.nameOf(path));
    }
}
