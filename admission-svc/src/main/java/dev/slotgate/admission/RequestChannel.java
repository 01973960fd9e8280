package dev.slotgate.admission;

import dev.slotgate.client.bus.Bus;
import dev.slotgate.client.bus.TopicCheck;
import dev.slotgate.client.hosts.Finding;
import dev.slotgate.policy.PolicySource;
import dev.slotgate.schemas.Codec;
import dev.slotgate.schemas.Topic;
import dev.slotgate.service.BrokerRetry;
import dev.slotgate.service.Policies;
import dev.slotgate.service.TopicKeeper;
import dev.slotgate.service.Wiring;
import dev.slotgate.service.records.Inbound;
import dev.slotgate.service.records.Publisher;
import dev.slotgate.service.signing.RotatingKey;
import io.quarkus.runtime.StartupEvent;
import io.smallrye.common.annotation.Identifier;
import io.smallrye.reactive.messaging.annotations.Blocking;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionStage;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.Readiness;
import org.eclipse.microprofile.reactive.messaging.Incoming;
import org.eclipse.microprofile.reactive.messaging.Message;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The Kafka edge. A request is acknowledged only once the broker holds everything that it gave rise to. */
@Singleton
public final class RequestChannel {
    private static final Logger LOG = LoggerFactory.getLogger(RequestChannel.class);
    private static final String CHANNEL = "admission-requests";

    private final Publisher publisher;
    private final TopicKeeper topics;
    private final PolicySource policy;
    private final Unrouted unrouted;
    private final Admission admission;

    RequestChannel(
            Bus bus,
            Publisher publisher,
            TopicKeeper topics,
            Codec codec,
            PolicySource policy,
            @Identifier("unrouted") Unrouted unrouted,
            AdmissionSettings settings)
            throws IOException {
        requireSoundTopics(bus);
        this.publisher = publisher;
        this.topics = topics;
        this.policy = policy;
        this.unrouted = unrouted;
        this.admission = new Admission(codec, new RotatingKey(settings.signingKey()), earlierHosts(bus, policy));
    }

    private static void requireSoundTopics(Bus bus) {
        List<String> faults = new ArrayList<>();
        try (Admin admin = bus.admin()) {
            for (Finding finding : BrokerRetry.untilAnswered(() -> TopicCheck.of(admin))) {
                if (finding.level() == Finding.Level.FAULT) {
                    faults.add(finding.message() + "; run " + finding.fix());
                } else {
                    LOG.warn(
                            "A topic is not set up as advised finding=\"{}\" fix=\"{}\"",
                            finding.message(),
                            finding.fix());
                }
            }
        } catch (AuthorizationException e) {
            throw new IllegalStateException("cannot read the topics' settings: grant this user its role's ACLs", e);
        }
        if (!faults.isEmpty()) {
            throw new IllegalStateException(String.join("\n", faults));
        }
    }

    /** After a restart with a broken policy, a resend must still reach the one host that knows whether it ran. */
    private static List<String> earlierHosts(Bus bus, PolicySource policy) {
        if (Policies.lastGood(policy.current()).isPresent()) {
            return List.of();
        }
        try (Admin admin = bus.admin()) {
            return Bus.await(admin.listTopics().names()).stream()
                    .flatMap(topic -> Topic.hostOf(topic).stream())
                    .toList();
        }
    }

    /** Observing this has the bean made before its channel opens, so that a fault here stops the start. */
    void start(@Observes @Priority(Wiring.BEFORE_CHANNELS) StartupEvent startup) {
        topics.rewindWhenReplaced(Topic.REQUESTS, CHANNEL);
    }

    @Incoming(CHANNEL)
    @Blocking
    CompletionStage<Void> admit(Message<List<byte[]>> batch) {
        try {
            List<Admission.Answer> answers = Inbound.allOf(batch).stream()
                    .map(record -> BrokerRetry.untilAnswered(() -> answer(record)))
                    .toList();
            publisher.deliver(
                    answers.stream().flatMap(answer -> answer.note().stream()).toList());
            publisher.deliver(answers.stream()
                    .flatMap(answer -> answer.records().stream())
                    .toList());
        } catch (KafkaException e) {
            return batch.nack(e);
        }
        return batch.ack();
    }

    private Admission.Answer answer(Inbound record) {
        Admission.Answer answer = admission.answer(record, policy.current(), unrouted.refusalOf(record));
        // A host may be in the policy before its launcher has ever run.
        answer.host().ifPresent(host -> topics.keep(List.of(Topic.decisions(host))));
        return answer;
    }

    @Produces
    @Singleton
    @Readiness
    HealthCheck policyHealth() {
        return () -> Policies.health("admission policy", policy.current());
    }
}
