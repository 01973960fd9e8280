package dev.slotgate.policy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slotgate.events.Approved;
import dev.slotgate.events.Request;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Refusal;
import java.nio.file.Path;
import java.util.List;

/** A policy in which alice holds slot08, bob slot09 and carol none. */
final class Fixtures {
    static final String BASE = """
            workspace: /srv/ws
            slotRoot: /srv/slots
            scopeRoot: /run/scopes
            secretsDir: /etc/secrets
            hostRoots: [/opt/tools]
            service: {uid: 61000, gid: 61000}
            sharedGid: 61001
            slots:
              slot08: {user: alice, uid: 61008, gid: 61008}
              slot09: {user: bob, uid: 61009, gid: 61009}
            """;

    static final Policy POLICY = policy("appAccount: allow");

    private Fixtures() {}

    static Policy policy(String... moreLines) {
        return parse(BASE + String.join("\n", moreLines));
    }

    static Policy parse(String text) {
        try {
            return PolicyFile.parse(Path.of("policy.yaml"), text.getBytes(UTF_8));
        } catch (PolicyException e) {
            throw new AssertionError(e);
        }
    }

    static Request.Builder request(String kind) {
        return Request.newBuilder().setKind(kind).setId("r1");
    }

    static Request.Builder launch() {
        return request("launch").setCommand(List.of("true"));
    }

    static Request.Builder alice() {
        return launch().setUser("alice");
    }

    static Approved approved(Request.Builder request) {
        return approved(request, POLICY);
    }

    static Approved approved(Request.Builder request, Policy policy) {
        Verdict verdict = Rules.decide(request.build(), policy);
        assertThat(verdict).isInstanceOf(Verdict.Allow.class);
        return ((Verdict.Allow) verdict).approved();
    }

    static Refusal refused(Request.Builder request, Code code) {
        return refused(request, POLICY, code);
    }

    static Refusal refused(Request.Builder request, Policy policy, Code code) {
        Verdict verdict = Rules.decide(request.build(), policy);
        assertThat(verdict).isInstanceOf(Verdict.Refuse.class);
        Refusal refusal = ((Verdict.Refuse) verdict).refusal();
        assertThat(refusal.code()).as(refusal.message()).isEqualTo(code);
        assertThat(refusal.fix()).isNotBlank();
        return refusal;
    }

    /** The account that runs and any notices, or the refusal's code. */
    static String outcome(Request.Builder request, Policy policy) {
        Verdict verdict = Rules.decide(request.build(), policy);
        if (verdict instanceof Verdict.Allow allow) {
            StringBuilder outcome =
                    new StringBuilder(allow.approved().getAccount().getName());
            allow.approved().getNotices().forEach(notice -> outcome.append(' ').append(notice.getCode()));
            return outcome.toString();
        }
        return ((Verdict.Refuse) verdict).refusal().code().name();
    }
}
