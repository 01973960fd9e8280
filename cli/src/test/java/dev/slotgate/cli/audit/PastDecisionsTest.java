package dev.slotgate.cli.audit;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.slotgate.events.Account;
import dev.slotgate.events.Approved;
import dev.slotgate.events.Decision;
import dev.slotgate.events.Denial;
import dev.slotgate.events.Refused;
import dev.slotgate.events.Request;
import dev.slotgate.events.Stage;
import dev.slotgate.policy.PolicyException;
import dev.slotgate.policy.PolicyFile;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.EventJson;
import dev.slotgate.schemas.Refusal;
import dev.slotgate.schemas.Subject;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.avro.generic.IndexedRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PastDecisionsTest {
    private static final Instant THEN = Instant.parse("2026-03-01T00:00:00.250Z");
    private static final String HOSTILE = "a\033[2J\nb";
    private static final ObjectMapper JSON = new ObjectMapper();

    @TempDir
    Path folder;

    @Test
    void bothVerdictsAreReadBackFromJson() throws IOException {
        for (Decision decision : List.of(approved("alice", "slot08"), refused("carol", Code.NO_SLOT))) {
            assertThat(EventJson.read(Decision.class, json(decision))).isEqualTo(decision);
        }
    }

    @Test
    void denialFromAnotherVersionIsReadAsFarAsItIsKnown() throws IOException {
        ObjectNode json = json(denial(Code.NO_GRANT));
        json.put("stage", "RELAY").put("novelty", 1).remove("count");

        assertThat(EventJson.read(Denial.class, json))
                .isEqualTo(Denial.newBuilder(denial(Code.NO_GRANT))
                        .setStage(Stage.UNKNOWN)
                        .build());
    }

    @Test
    void whatIfListsOnlyWhatThePolicyChanges() throws IOException, PolicyException {
        WhatIf whatIf = whatIf("[local]");

        assertThat(change(whatIf, approved("carol", "app"))).contains("app NO_SLOT");
        assertThat(change(whatIf, refused("alice", Code.NO_SLOT))).contains("NO_SLOT slot08");
        assertThat(change(whatIf, approved("alice", "slot08"))).isEmpty();
        assertThat(change(whatIf, refused("carol", Code.NO_SLOT))).isEmpty();
        assertThat(change(whatIf, refused("alice", Code.TOO_LARGE))).isEmpty();
        assertThat(change(whatIf("[one, two]"), approved("alice", "slot08"))).contains("slot08 UNKNOWN_HOST");
    }

    @Test
    void hostileTextReachesTheTerminalEscaped() throws IOException {
        ObjectNode trace = JSON.createObjectNode().put("id", HOSTILE);
        trace.set("decision", json(approved("alice", "slot08")));
        trace.putArray("denials").add(json(denial(Code.NO_GRANT)));
        trace.putArray("notFound").add(HOSTILE);
        JsonNode request = JSON.createObjectNode().put("id", HOSTILE).put("time", THEN.toString());
        StringWriter text = new StringWriter();
        TrailPrinter printer = new TrailPrinter(new PrintWriter(text));

        printer.request(request);
        printer.trace(trace);
        printer.denial(json(denial(Code.NO_GRANT)));

        assertThat(text.toString())
                .contains("a\\x1b[2J\\x0ab", "Approved: alice as slot08 on local", "No result yet")
                .doesNotContain("\033", "\nb");
    }

    private WhatIf whatIf(String hosts) throws IOException, PolicyException {
        return new WhatIf(PolicyFile.read(Files.writeString(folder.resolve("policy.yaml"), """
                workspace: /srv/workspace
                slotRoot: /srv/slots
                service: {uid: 61000, gid: 61000}
                sharedGid: 61001
                slots: {slot08: {user: alice, uid: 61008, gid: 61008}}
                hosts:\s""" + hosts)));
    }

    private static Optional<String> change(WhatIf whatIf, Decision past) {
        return whatIf.compare(past).map(difference -> difference.before() + " " + difference.after());
    }

    private static ObjectNode json(IndexedRecord event) throws IOException {
        return (ObjectNode) JSON.readTree(EventJson.of(event));
    }

    private static Denial denial(Code code) {
        return Subject.unreadable("r", "evidence").denial(Stage.ADMISSION, THEN, Refusal.of(code, HOSTILE, HOSTILE));
    }

    private static Decision approved(String user, String account) {
        return decision(
                user,
                Approved.newBuilder()
                        .setOwner(user)
                        .setAccount(new Account(account, 61008L, 61008L, List.of(61001L)))
                        .build());
    }

    private static Decision refused(String user, Code code) {
        return decision(user, new Refused(denial(code), false));
    }

    private static Decision decision(String user, Object verdict) {
        return Decision.newBuilder()
                .setId("d")
                .setSubmission("s")
                .setFingerprint("f")
                .setHost("local")
                .setRequest(Request.newBuilder()
                        .setKind("launch")
                        .setId("r")
                        .setUser(user)
                        .setLabels(Map.of("step", HOSTILE))
                        .setTimeoutSeconds(5L)
                        .setCommand(List.of("echo", HOSTILE))
                        .build())
                .setRequestedAt(THEN)
                .setExpiresAt(THEN)
                .setVerdict(verdict)
                .build();
    }
}
