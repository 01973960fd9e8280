package dev.slotgate.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.slotgate.policy.Policy;
import dev.slotgate.policy.PolicyException;
import dev.slotgate.policy.PolicyFile;
import dev.slotgate.policy.PolicyState;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReloadingPolicyTest {
    private static final String BASE = """
            workspace: /srv/agents/workspace
            service: {uid: 61000, gid: 61000}
            sharedGid: 61001
            slots:
              slot08:
                user: alice
                gid: 61008
                uid: 61008
            """;
    private static final String EDITED = BASE.replace("alice", "alina");

    private final List<PolicyState> heard = new CopyOnWriteArrayList<>();

    @TempDir
    Path folder;

    private Path file;
    private ReloadingPolicy source;

    @BeforeEach
    void start() throws IOException {
        file = Files.writeString(folder.resolve("policy.yaml"), BASE);
        source = new ReloadingPolicy(file, heard::add);
    }

    @AfterEach
    void stop() {
        source.close();
    }

    @Test
    void renameTakesEffectAndIsAnnounced() throws IOException {
        assertThat(source.current()).isEqualTo(loaded(BASE));

        Files.move(Files.writeString(folder.resolve("new"), EDITED), file, ATOMIC_MOVE);

        await().untilAsserted(() -> assertThat(heard).containsExactly(loaded(EDITED)));
        assertThat(source.current()).isEqualTo(loaded(EDITED));
    }

    @Test
    void editThatKeepsSizeAndTimeTakesEffect() throws IOException {
        FileTime before = Files.getLastModifiedTime(file);

        Files.setLastModifiedTime(Files.writeString(file, EDITED), before);

        await().until(source::current, loaded(EDITED)::equals);
    }

    @Test
    void swappedLinkTakesEffect() throws IOException {
        for (String text : List.of(EDITED, BASE)) {
            Path target = Files.writeString(Files.createTempFile(folder, "version", ""), text);
            Files.move(Files.createSymbolicLink(folder.resolve("link"), target), file, ATOMIC_MOVE);

            await().until(source::current, loaded(text)::equals);
        }
    }

    @Test
    void brokenFileFailsClosedAndKeepsTheLastGoodPolicy() throws IOException {
        Files.writeString(file, BASE + "canry: []");

        await().untilAsserted(() -> assertThat(source.current())
                .isInstanceOfSatisfying(PolicyState.Broken.class, broken -> {
                    assertThat(broken.error()).contains("line 9");
                    assertThat(broken.lastGood()).isEqualTo(parse(BASE));
                }));
    }

    @Test
    void deletedFileFailsClosedUntilItIsBack() throws IOException {
        Files.delete(file);
        await().until(source::current, new PolicyState.Broken(file + ": no such file", parse(BASE))::equals);

        Files.writeString(file, BASE);
        await().until(source::current, loaded(BASE)::equals);
    }

    @Test
    void fileThatNeverLoadedHasNoLastGoodPolicy() {
        Path missing = folder.resolve("missing");
        try (ReloadingPolicy broken = new ReloadingPolicy(missing, heard::add)) {
            assertThat(broken.current()).isEqualTo(new PolicyState.Broken(missing + ": no such file", null));
        }
    }

    @Test
    void stuckListenerDelaysNoReload() throws IOException {
        Semaphore stuck = new Semaphore(0);
        try (ReloadingPolicy other = new ReloadingPolicy(file, state -> stuck.acquireUninterruptibly())) {
            Files.writeString(file, EDITED);
            await().until(stuck::hasQueuedThreads);

            Files.writeString(file, BASE);
            await().until(other::current, loaded(BASE)::equals);
        } finally {
            stuck.release(10);
        }
    }

    private static PolicyState loaded(String text) {
        return new PolicyState.Loaded(parse(text));
    }

    @Test
    void fileThatIsStillBeingWrittenIsNotFollowedEvenAtTheStart() throws IOException {
        try (Writer saving = Files.newBufferedWriter(file)) {
            saving.append(EDITED, 0, EDITED.length() - 2).flush();

            await().until(source::current, PolicyState.Broken.class::isInstance);
            try (ReloadingPolicy late = new ReloadingPolicy(file, state -> {})) {
                assertThat(late.current().toString()).contains("still writing");
            }
            saving.append("8\n");
        }

        await().until(() -> heard.contains(loaded(EDITED)));
        assertThat(heard).filteredOn(PolicyState.Loaded.class::isInstance).hasSize(1);
    }

    private static Policy parse(String text) {
        try {
            return PolicyFile.parse(Path.of("policy.yaml"), text.getBytes(UTF_8));
        } catch (PolicyException e) {
            throw new AssertionError(e);
        }
    }
}
