package dev.slotgate.hostagent.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slotgate.events.Account;
import dev.slotgate.events.Approved;
import dev.slotgate.events.Decision;
import dev.slotgate.events.Request;
import dev.slotgate.events.Result;
import dev.slotgate.events.Stage;
import dev.slotgate.events.Status;
import dev.slotgate.hostagent.ledger.Ledger.IdStatus;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Codec;
import dev.slotgate.schemas.Refusal;
import dev.slotgate.schemas.Requests;
import dev.slotgate.schemas.SchemaSource;
import dev.slotgate.schemas.Subject;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LedgerTest {
    private static final Instant START = Instant.parse("2026-03-01T00:00:00Z");

    @TempDir
    Path folder;

    private Ledger ledger;
    private final Decision first = submitted("first", "true");
    private final Decision resend = submitted("resend", "true");

    @BeforeEach
    void open() throws Exception {
        ledger = new Ledger(folder.resolve("ledger.db"), Clock.fixed(START, ZoneOffset.UTC));
    }

    @AfterEach
    void close() {
        ledger.close();
    }

    @Test
    void aResendWaitsForTheRunningRequestsResult() throws Exception {
        assertThat(ledger.consult(Submission.of(first))).isEqualTo(IdStatus.UNUSED);
        ledger.claim(List.of(first));

        assertThat(ledger.consult(Submission.of(resend))).isEqualTo(IdStatus.ANSWERED);
        assertThat(ledger.consult(Submission.of(resend))).isEqualTo(IdStatus.ANSWERED);
        assertThat(sent()).isEmpty();

        succeed();
        assertThat(sent()).containsExactlyInAnyOrder("first SUCCEEDED", "resend SUCCEEDED");
    }

    @Test
    void resultsAndTheOutboxOutliveTheProcess() throws Exception {
        ledger.claim(List.of(first));
        succeed();
        reopenAfter(Duration.ofDays(14));
        ledger.prune();

        assertThat(ledger.consult(Submission.of(resend))).isEqualTo(IdStatus.ANSWERED);
        assertThat(sent()).containsExactly("first SUCCEEDED", "resend SUCCEEDED");
        assertThat(ledger.consult(Submission.of(submitted("other", "false")))).isEqualTo(IdStatus.TAKEN);
    }

    @Test
    void theOutboxKnowsItsSizeAfterARestartToo() throws Exception {
        succeed();
        ledger.consult(Submission.of(resend));
        assertThat(ledger.outbox().size()).isEqualTo(2);

        reopenAfter(Duration.ZERO);
        assertThat(ledger.outbox().size()).isEqualTo(2);

        assertThat(sent()).hasSize(2);
        assertThat(ledger.outbox().size()).isZero();
    }

    @Test
    void aClaimLeftByADeadProcessIsFoundWithoutItsContent() throws Exception {
        ledger.claim(List.of(first));
        reopenAfter(Duration.ofDays(100));
        ledger.prune();

        assertThat(ledger.unfinished()).singleElement().satisfies(orphan -> {
            assertThat(Submission.of(orphan)).isEqualTo(Submission.of(first));
            assertThat(orphan.getRequest().getEnv()).containsExactly(Map.entry("TOKEN", ""));
        });
    }

    @Test
    void aRetryableRefusalFreesTheIdButNotForItsOwnRedelivery() throws Exception {
        ledger.claim(List.of(first));
        Result busy = Subject.of(first)
                .refused(Stage.HOST, Refusal.of(Code.BUSY, "full", "wait"))
                .build();
        ledger.finish(Submission.of(first), busy, List.of());

        assertThat(ledger.consult(Submission.of(first))).isEqualTo(IdStatus.ANSWERED);
        assertThat(sent()).containsExactly("first REFUSED", "first REFUSED");
        assertThat(ledger.consult(Submission.of(resend))).isEqualTo(IdStatus.UNUSED);
    }

    @Test
    void anIdOfTheOtherServiceIsTaken() {
        ledger.markUsedByOtherService("r1");

        assertThat(ledger.consult(Submission.of(first))).isEqualTo(IdStatus.TAKEN);
        assertThat(ledger.unfinished()).isEmpty();
    }

    @Test
    void theOtherServiceCannotTakeAnIdAway() {
        succeed();
        ledger.markUsedByOtherService("r1");

        assertThat(ledger.consult(Submission.of(resend))).isEqualTo(IdStatus.ANSWERED);
    }

    @Test
    void aCancelThatOvertakesItsLaunchIsRememberedForItsOwnerAlone() throws Exception {
        assertThat(ledger.cancelAhead("r1", "alice")).isTrue();
        reopenAfter(Duration.ofMinutes(1));

        assertThat(ledger.isCancelledAhead("r1", "alice")).isTrue();
        assertThat(ledger.isCancelledAhead("r1", "bob")).isFalse();
        assertThat(ledger.isCancelledAhead("r1", null)).isFalse();
        succeed();
        assertThat(ledger.cancelAhead("r1", "bob")).isFalse();
    }

    @Test
    void whatIsForgottenIsBehindTheHorizon() throws Exception {
        assertThat(ledger.horizon()).isEqualTo(START);
        succeed();
        reopenAfter(Ledger.RETENTION.plusSeconds(60));
        ledger.claim(List.of(sentAt(START.plus(Ledger.RETENTION).plusSeconds(60))));
        ledger.prune();

        assertThat(ledger.consult(Submission.of(resend))).isEqualTo(IdStatus.UNUSED);
        assertThat(ledger.horizon()).isAfter(first.getRequestedAt());
    }

    @Test
    void aLedgerFromANewerVersionIsNotTouched() throws Exception {
        try (Connection file = DriverManager.getConnection("jdbc:sqlite:" + folder.resolve("ledger.db"));
                Statement sql = file.createStatement()) {
            sql.execute("""
                    INSERT INTO flyway_schema_history (installed_rank, version, description, type, script, installed_by,
                        execution_time, success)
                    VALUES (99, '99', 'later', 'SQL', 'V99__later.sql', '', 0, 1)""");
        }

        assertThatThrownBy(() -> reopenAfter(Duration.ZERO)).hasMessageContaining("99");
    }

    @Test
    void clockThatWasAheadAtTheFirstStartCountsNoLongerOnceItIsCorrected() throws Exception {
        Duration back = Duration.ofDays(-365);
        reopenAfter(back);
        assertThat(ledger.horizon()).isBeforeOrEqualTo(START.plus(back));

        ledger.claim(List.of(sentAt(START.plus(back))));
        reopenAfter(back.plusHours(1));

        assertThat(ledger.horizon()).isBeforeOrEqualTo(START.plus(back));
    }

    @Test
    void clockThatIsWrongForAWhileNeitherMovesTheHorizonNorCostsAnId() throws Exception {
        reopenAfter(Duration.ofDays(-365));
        ledger.claim(List.of(first));
        succeed();
        reopenAfter(Duration.ofDays(365));
        ledger.claim(List.of(sentAt(START)));
        ledger.prune();
        reopenAfter(Duration.ZERO);

        assertThat(ledger.horizon()).isEqualTo(START);
        assertThat(ledger.consult(Submission.of(resend))).isEqualTo(IdStatus.ANSWERED);
    }

    private Decision sentAt(Instant time) {
        return Decision.newBuilder(first)
                .setRequestedAt(time)
                .setRequest(
                        Request.newBuilder(first.getRequest()).setId("another").build())
                .build();
    }

    private void succeed() {
        ledger.finish(
                Submission.of(first), Subject.of(first).result(Status.SUCCEEDED).build(), List.of());
    }

    private void reopenAfter(Duration time) throws Exception {
        ledger.close();
        ledger = new Ledger(folder.resolve("ledger.db"), Clock.fixed(START.plus(time), ZoneOffset.UTC));
    }

    /** Empties the outbox, and gives each result's attempt and status. */
    private List<String> sent() throws Exception {
        List<String> results = new ArrayList<>();
        for (Outbox.Queued queued : ledger.outbox().peek()) {
            Result result = new Codec(SchemaSource.NONE)
                    .decode(Result.class, queued.record().value());
            results.add(queued.record().headers().get("attempt") + " " + result.getStatus());
            ledger.outbox().remove(queued);
        }
        return results;
    }

    private static Decision submitted(String attempt, String program) {
        Request request = Request.newBuilder()
                .setKind("launch")
                .setId("r1")
                .setCommand(List.of(program))
                .setEnv(Map.of("TOKEN", "hunter2"))
                .build();
        return Decision.newBuilder()
                .setId("d1")
                .setSubmission("record of " + attempt)
                .setAttempt(attempt)
                .setRequest(request)
                .setFingerprint(Requests.fingerprint(request))
                .setRequestedAt(START)
                .setExpiresAt(START)
                .setVerdict(Approved.newBuilder()
                        .setAccount(new Account("app", 61000L, 61000L, List.of()))
                        .build())
                .build();
    }
}
