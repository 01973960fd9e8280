package dev.slotgate.audit.store;

import static dev.slotgate.audit.store.Events.ANY_DENIAL;
import static dev.slotgate.audit.store.Events.ANY_REQUEST;
import static dev.slotgate.audit.store.Events.approval;
import static dev.slotgate.audit.store.Events.at;
import static dev.slotgate.audit.store.Events.decided;
import static dev.slotgate.audit.store.Events.denial;
import static dev.slotgate.audit.store.Events.denied;
import static dev.slotgate.audit.store.Events.enforced;
import static dev.slotgate.audit.store.Events.refusal;
import static dev.slotgate.audit.store.Events.refused;
import static dev.slotgate.audit.store.Events.succeeded;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slotgate.events.Attached;
import dev.slotgate.events.AuditEvent;
import dev.slotgate.events.Decision;
import dev.slotgate.events.Denial;
import dev.slotgate.schemas.Code;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class AuditStoreTest extends StoreFixture {
    @Test
    void redeliveryAddsNothing() {
        Decision decision = approval("r", "d", 0);
        AuditEvent attached = AuditEvent.newBuilder()
                .setId("keys")
                .setRequestId("r")
                .setTime(at(2))
                .setAttached(new Attached("keys", "root"))
                .build();
        AuditEvent[] trail = {
            decided(decision), enforced(decision, 1), denied(denial("r", "/a", 2)), attached, succeeded(decision, 3)
        };
        append(trail);
        Trace once = store.trace("r", true).orElseThrow();

        append(trail);

        assertThat(store.trace("r", true)).contains(once);
        assertThat(once.attachments()).containsExactly(attached);
        assertThat(denials(ANY_DENIAL)).hasSize(1);
        assertThat(requests(ANY_REQUEST)).hasSize(1);
    }

    @Test
    void laterReportsOnlyRaiseTheCount() {
        append(denied(denial("r", "/a", 1)));
        append(
                denied(denial("r", "/a", 5).setCount(40)),
                denied(denial("r", "/a", 3).setCount(7)));

        assertThat(denials(ANY_DENIAL))
                .containsExactly(denial("r", "/a", 1).setCount(40).build());
    }

    @Test
    void denialWithoutDecisionHasATrace() {
        append(denied(denial("forged", "/a", 1).setCode("BAD_SIGNATURE")));

        Trace trace = store.trace("forged", false).orElseThrow();

        assertThat(trace.attempt()).isEqualTo(Attempt.NONE);
        assertThat(trace.denials().items()).extracting(Denial::getCode).containsExactly("BAD_SIGNATURE");
        assertThat(store.trace("unheard-of", false)).isEmpty();
    }

    @Test
    void rowsAndPositionSurviveARestart() {
        Position position = new Position("topic", Map.of(0, 7L, 3, 9L), Map.of(3, 2));
        assertThat(store.position()).isEqualTo(Position.NOWHERE);
        store.append(List.of(denied(denial("r", "/a", 1))), position);

        store.close();
        store = new AuditStore(folder);

        assertThat(store.position()).isEqualTo(position);
        assertThat(denials(ANY_DENIAL)).hasSize(1);
    }

    @Test
    void failedWriteKeepsNeitherRowsNorPosition() throws SQLException {
        execute("CREATE TRIGGER full BEFORE INSERT ON offsets BEGIN SELECT raise(ABORT, 'disk is full'); END");

        assertThatThrownBy(() -> append(denied(denial("r", "/a", 1))))
                .isInstanceOf(StoreException.class)
                .hasMessageContaining("disk is full");
        assertThat(denials(ANY_DENIAL)).isEmpty();
        assertThat(store.position()).isEqualTo(Position.NOWHERE);

        execute("DROP TRIGGER full");
        append(denied(denial("r", "/a", 1)));
        assertThat(denials(ANY_DENIAL)).hasSize(1);
    }

    @Test
    void positionInARecreatedTopicReachesNothingOfTheOldOne() {
        Position old = new Position("old", Map.of(0, 5L));

        assertThat(new Position("old", Map.of(0, 5L, 1, 0L)).hasReached(old)).isTrue();
        assertThat(new Position("old", Map.of(0, 4L)).hasReached(old)).isFalse();
        assertThat(new Position("new", Map.of(0, 500L)).hasReached(old)).isFalse();
    }

    @Test
    void rebuildKeepsADamagedFileAndWhatCanBeReadOfIt() throws Exception {
        append(denied(denial("r", "/a", 1)), denied(denial("s", "/b", 1)));
        execute("UPDATE denials SET body = x'00' WHERE request_id = 'r'");

        assertThat(store.renew().orElseThrow()).isNotEmptyFile();

        assertThat(denials(ANY_DENIAL)).extracting(Denial::getResolvedPath).containsExactly("/b");
    }

    @Test
    void rebuildGoesOnPastADamagedPage() throws Exception {
        for (int i = 0; i < 400; i++) {
            append(denied(denial("r" + i, "/" + i, 1).setMessage("mark" + i + "x".repeat(500))));
        }
        store.close();
        Path file = folder.resolve(AuditStore.FILE);
        byte[] bytes = Files.readAllBytes(file);
        int page = new String(bytes, ISO_8859_1).indexOf("mark100x") / 4096 * 4096;
        Arrays.fill(bytes, page, page + 4096, (byte) 0);
        Files.write(file, bytes);

        assertThat(store.renew()).isPresent();

        assertThat(denials(ANY_DENIAL)).hasSizeBetween(390, 399);
    }

    @Test
    void rebuildGivesTheSameRowsHoweverPartitionsInterleave() throws Exception {
        feed(new Random(1));
        List<Denial> denials = denials(ANY_DENIAL);
        List<Attempt> requests = requests(ANY_REQUEST);

        assertThat(store.renew()).isEmpty();
        assertThat(store.position()).isEqualTo(Position.NOWHERE);
        assertThat(denials(ANY_DENIAL)).as("what the topic may have lost").isEqualTo(denials);
        assertThat(requests(ANY_REQUEST)).isEqualTo(requests);
        for (String table : List.of("denials", "labels", "attempts", "requests")) {
            execute("DELETE FROM " + table);
        }
        feed(new Random(2));

        assertThat(denials(ANY_DENIAL)).hasSize(90).isEqualTo(denials);
        assertThat(requests(ANY_REQUEST)).hasSize(30).isEqualTo(requests);

        store.completeIndexes();
        assertThat(denials(ANY_DENIAL)).isEqualTo(denials);
    }

    @Test
    void retentionRemovesOldRowsAndKeepsARequestThatEndedLater() {
        Decision old = approval("old", "d1", 0, "alice", Map.of("run", "1"));
        Decision lasting = approval("lasting", "d2", 0);
        append(decided(old), succeeded(old, 1), decided(lasting), succeeded(lasting, 200));
        append(IntStream.range(0, 2500)
                .mapToObj(i -> denied(denial("old", "/" + i, 1).setNoise(i % 2 == 0)))
                .toArray(AuditEvent[]::new));
        append(denied(denial("lasting", "/new", 100)));

        assertThat(store.pruneSome(at(100))).isTrue();
        assertThat(store.pruneSome(at(100))).isFalse();

        assertThat(store.trace("old", true)).isEmpty();
        assertThat(requests(ANY_REQUEST)).extracting(Attempt::requestId).containsExactly("lasting");
        assertThat(denials(ANY_DENIAL)).extracting(Denial::getPath).containsExactly("/new");
    }

    @Test
    void damagedFileIsRefusedWithItsCure() throws IOException {
        Path other = Files.createDirectory(folder.resolve("damaged"));
        Files.writeString(other.resolve(AuditStore.FILE), "not a database ".repeat(100));

        assertThatThrownBy(() -> new AuditStore(other)).hasMessageContaining("add .old to its name");
    }

    @Test
    void folderNameIsNeverReadAsOptions() throws IOException {
        Path odd = Files.createDirectory(folder.resolve("a b?mode=memory#%41"));

        new AuditStore(odd).close();

        assertThat(odd.resolve(AuditStore.FILE)).isNotEmptyFile();
    }

    /** Thirty requests at one time. Each keeps its own order; the mix and the batches are random. */
    private void feed(Random random) {
        List<List<AuditEvent>> queues = new ArrayList<>();
        for (int i = 0; i < 30; i++) {
            String id = "r" + i;
            Decision decision = approval(id, "d", 0);
            queues.add(new ArrayList<>(List.of(
                    decided(decision),
                    refused(decision, Code.BUSY, 1),
                    enforced(decision, 2),
                    denied(denial(id, "/b", 3)),
                    denied(denial(id, "/a", 3)),
                    denied(denial(id, "/b", 3).setCount(9)),
                    decided(refusal(id, Code.POLICY_UNAVAILABLE, 4)),
                    succeeded(decision, 5))));
        }
        while (!queues.isEmpty()) {
            List<AuditEvent> batch = new ArrayList<>();
            for (int left = random.nextInt(60); left > 0 && !queues.isEmpty(); left--) {
                batch.add(queues.get(random.nextInt(queues.size())).remove(0));
                queues.removeIf(List::isEmpty);
            }
            store.append(batch, Events.SOMEWHERE);
        }
    }

    private void execute(String sql) throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + folder.resolve(AuditStore.FILE));
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }
}
