package dev.slotgate.admission;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slotgate.events.Decision;
import dev.slotgate.events.Denial;
import dev.slotgate.events.Refused;
import dev.slotgate.events.Request;
import dev.slotgate.events.Result;
import dev.slotgate.events.Stage;
import dev.slotgate.policy.Policy;
import dev.slotgate.policy.PolicyState;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Codec;
import dev.slotgate.schemas.Requests;
import dev.slotgate.schemas.Subject;
import dev.slotgate.schemas.Text;
import dev.slotgate.schemas.Topic;
import dev.slotgate.schemas.UndecodableException;
import dev.slotgate.service.Meters;
import dev.slotgate.service.Policies;
import dev.slotgate.service.records.AuditEvents;
import dev.slotgate.service.records.DeadLetters;
import dev.slotgate.service.records.Inbound;
import dev.slotgate.service.records.Outgoing;
import dev.slotgate.service.signing.SigningKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Says what to send in answer to one record of {@code slotgate.requests}. Only a host knows whether an id has run, so a
 * refusal goes to the host like an approval. Admission itself answers only what it cannot route.
 */
public final class Admission {
    private static final Logger LOG = LoggerFactory.getLogger(Admission.class);

    private final Codec codec;
    private final Supplier<SigningKey> key;
    private final List<String> earlierHosts;

    /**
     * The records to send, in order, and the host that one of them goes to.
     *
     * @param note for {@link Unrouted}, if no host will hear of the request
     */
    public record Answer(List<Outgoing> records, Optional<String> host, Optional<Outgoing> note) {
        Answer after(Outgoing first) {
            return new Answer(Stream.concat(Stream.of(first), records.stream()).toList(), host, note);
        }
    }

    /** The earlier hosts route refusals until a good policy has been read. */
    public Admission(Codec codec, Supplier<SigningKey> key, List<String> earlierHosts) {
        this.earlierHosts = earlierHosts;
        this.codec = codec;
        this.key = key;
    }

    /** A record that admission has refused by itself before stays refused, whatever the policy says now. */
    public Answer answer(Inbound record, PolicyState policy, Optional<Code> refusedBefore) {
        Codec.Decoded<Request> request;
        try {
            request = codec.inspect(Request.class, record.value());
        } catch (UndecodableException e) {
            return undecodable(record, String.valueOf(e.getMessage()));
        }
        List<String> hosts = Policies.lastGood(policy).map(Policy::hosts).orElse(earlierHosts);
        SubmittedRequest submission = new SubmittedRequest(record, request);
        Answer answer = announce(record, request.event(), submission.decide(policy, hosts, refusedBefore));
        return submission.isOversized()
                ? answer.after(DeadLetters.letter(record, "the request is over " + Requests.MAX_BYTES + " bytes"))
                : answer;
    }

    private Answer announce(Inbound record, Request request, Decision decision) {
        Meters.decided(decision);
        String stdin = request.getStdin();
        Outgoing decided = Outgoing.audit(
                AuditEvents.decided(decision, stdin == null ? 0 : stdin.getBytes(UTF_8).length, record.sender()));
        String id = decision.getRequest().getId();
        String host = decision.getHost();
        if (decision.getVerdict() instanceof Refused refused) {
            LOG.info(
                    "Request refused request={} code={}",
                    Text.printable(id),
                    refused.getDenial().getCode());
        }
        if (host != null) {
            return new Answer(
                    List.of(
                            decided,
                            Outgoing.of(Topic.decisions(host), id, key.get().sign(decision))
                                    .withAttempt(record.attempt())),
                    Optional.of(host),
                    Optional.empty());
        }
        Refused refused = (Refused) decision.getVerdict();
        Result result = Subject.of(decision)
                .refused(refused.getDenial(), refused.getRetryable())
                .build();
        Outgoing finished = Outgoing.audit(AuditEvents.finished(decision, result, List.of()));
        return new Answer(
                List.of(decided, finished, Outgoing.result(result, record.attempt())),
                Optional.empty(),
                Optional.of(Unrouted.note(record, refused.getDenial().getCode())));
    }

    private static Answer undecodable(Inbound record, String reason) {
        Denial denial = DeadLetters.denial(record, Stage.ADMISSION, reason);
        Result result = DeadLetters.subject(record).refused(denial, false).build();
        List<Outgoing> records = new ArrayList<>(DeadLetters.of(record, Stage.ADMISSION, reason));
        records.add(Outgoing.result(result, record.attempt()));
        return new Answer(records, Optional.empty(), Optional.empty());
    }
}
