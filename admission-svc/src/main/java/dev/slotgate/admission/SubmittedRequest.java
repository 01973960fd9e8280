package dev.slotgate.admission;

import dev.slotgate.events.Decision;
import dev.slotgate.events.Refused;
import dev.slotgate.events.Request;
import dev.slotgate.events.Stage;
import dev.slotgate.policy.Policy;
import dev.slotgate.policy.PolicyState;
import dev.slotgate.policy.Routing;
import dev.slotgate.policy.Rules;
import dev.slotgate.policy.Verdict;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Codec;
import dev.slotgate.schemas.Digests;
import dev.slotgate.schemas.Refusal;
import dev.slotgate.schemas.RefusedException;
import dev.slotgate.schemas.Requests;
import dev.slotgate.schemas.Subject;
import dev.slotgate.schemas.Text;
import dev.slotgate.service.Policies;
import dev.slotgate.service.records.Inbound;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One request as it was submitted. Its decision depends on nothing but the record and the policy, not even on the
 * clock, so any instance gives the same one at any time. Whether it has expired is for the host to say.
 */
final class SubmittedRequest {
    private static final Logger LOG = LoggerFactory.getLogger(SubmittedRequest.class);

    /** Labels are repeated in every denial, so a refusal of oversized ones cannot echo them. */
    private static final int ECHOED_LABEL_CHARS = 16 * 1024;

    private final Inbound record;
    private final Request request;
    private final List<String> unknownFields;
    private final String fingerprint;
    private final int size;

    SubmittedRequest(Inbound record, Codec.Decoded<Request> decoded) {
        this.record = record;
        this.request = decoded.event();
        this.unknownFields = decoded.unknownFields();
        // Without the unknown fields, a request that has them would pass for a resend of one that does not.
        this.fingerprint = unknownFields.isEmpty()
                ? Requests.fingerprint(request)
                : Digests.id(Requests.fingerprint(request), unknownFields.toString());
        this.size = Codec.encode(request).length;
    }

    boolean isOversized() {
        return size > Requests.MAX_BYTES;
    }

    Decision decide(PolicyState state, List<String> hosts, Optional<Code> refusedBefore) {
        String host = refusedBefore.isPresent() ? null : routeOrNull(hosts);
        Decision.Builder decision = Decision.newBuilder()
                .setSubmission(record.position())
                .setAttempt(record.attempt())
                .setFingerprint(fingerprint)
                .setHost(host)
                .setRequestedAt(record.time())
                .setExpiresAt(record.time());
        String policyHash = "";
        if (state instanceof PolicyState.Loaded loaded) {
            policyHash = loaded.policy().hash();
            decision.setPolicyHash(policyHash)
                    .setExpiresAt(record.time().plus(loaded.policy().requestTtl()));
        }
        Verdict fresh = verdict(state);
        Verdict verdict = refusedBefore.map(code -> upheld(code, fresh)).orElse(fresh);
        if (verdict instanceof Verdict.Refuse refuse) {
            return decision.setId(Digests.id(
                            fingerprint, policyHash, refuse.refusal().code().name()))
                    .setRequest(summary())
                    .setVerdict(refused(refuse, host))
                    .build();
        }
        return decision.setId(Digests.id(fingerprint, policyHash))
                .setRequest(request)
                .setVerdict(((Verdict.Allow) verdict).approved())
                .build();
    }

    private Verdict upheld(Code code, Verdict fresh) {
        if (fresh instanceof Verdict.Refuse refuse && refuse.refusal().code() == code) {
            return fresh;
        }
        return new Verdict.Refuse(
                Refusal.of(
                        code,
                        "this send was refused when it was first read, under an earlier policy, and that stands",
                        "send the request again"),
                summary().getUser());
    }

    private Verdict verdict(PolicyState state) {
        try {
            requireReadable();
            Policy policy = Policies.require(state);
            Routing.hostOf(request, policy);
            return Rules.decide(request, policy);
        } catch (RefusedException e) {
            return new Verdict.Refuse(e.refusal(), summary().getUser());
        } catch (RuntimeException e) {
            // Thrown on, it would stop the channel at this record after every restart.
            LOG.error("Rules failed position={}", record.position(), e);
            return new Verdict.Refuse(
                    Refusal.of(
                            Code.UNSUPPORTED,
                            "admission could not judge this request: " + e,
                            "report this fault in Slotgate, with admission-svc's log"),
                    summary().getUser());
        }
    }

    private void requireReadable() throws RefusedException {
        if (isOversized()) {
            throw Refusal.of(
                            Code.TOO_LARGE,
                            "the request is " + size + " bytes, and the limit is " + Requests.MAX_BYTES,
                            "put large input in a file, and grant that")
                    .exception();
        }
        if (!unknownFields.isEmpty()) {
            throw Refusal.of(
                            Code.INVALID_REQUEST,
                            "unknown field " + String.join(", ", unknownFields),
                            "leave it out, or upgrade Slotgate to a version that enforces it")
                    .exception();
        }
    }

    private @Nullable String routeOrNull(List<String> hosts) {
        try {
            return Routing.hostOf(request, hosts);
        } catch (RefusedException unroutable) {
            return null;
        }
    }

    private Refused refused(Verdict.Refuse refuse, @Nullable String host) {
        Request summary = summary();
        String owner = refuse.owner() == null ? summary.getUser() : cut(refuse.owner());
        Subject subject =
                new Subject(summary.getId(), fingerprint, summary.getKind(), host, owner, null, summary.getLabels());
        return new Refused(
                subject.denial(Stage.ADMISSION, record.time(), refuse.refusal()),
                refuse.refusal().code().retryable());
    }

    /** What a refusal keeps of the request: no content, and nothing that could push an event past its size. */
    private Request summary() {
        Request.Builder kept = isOversized() ? Request.newBuilder() : Request.newBuilder(request);
        return Requests.redacted(kept.setId(request.getId().isEmpty() ? record.requestId() : cut(request.getId()))
                .setKind(cut(request.getKind()))
                .setUser(request.getUser() == null ? null : cut(request.getUser()))
                .setLabels(
                        request.getLabels().toString().length() > ECHOED_LABEL_CHARS ? Map.of() : request.getLabels())
                .build());
    }

    private static String cut(String name) {
        return Text.shorten(name, Requests.MAX_ID_LENGTH);
    }
}
