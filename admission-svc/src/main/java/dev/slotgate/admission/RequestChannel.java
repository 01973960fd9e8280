package dev.slotgate.admission;

import dev.slotgate.client.bus.Bus;
import dev.slotgate.policy.PolicySource;
import dev.slotgate.schemas.Codec;
import dev.slotgate.schemas.Topic;
import dev.slotgate.service.Patience;
import dev.slotgate.service.Policies;
import dev.slotgate.service.Wiring;
import dev.slotgate.service.records.Inbound;
import dev.slotgate.service.records.Outgoing;
import dev.slotgate.service.records.Publisher;
import dev.slotgate.service.signing.RotatingKey;
import io.quarkus.runtime.StartupEvent;
import io.smallrye.reactive.messaging.annotations.Blocking;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.KafkaException;
import org.eclipse.microprofile.config.inject.ConfigProperty;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.Readiness;
import org.eclipse.microprofile.reactive.messaging.Incoming;
import org.eclipse.microprofile.reactive.messaging.Message;

/** The Kafka edge. A request is acknowledged only once the broker holds everything that it gave rise to. */
@Singleton
public final class RequestChannel {
    private final Bus bus;
    private final Publisher publisher;
    private final PolicySource policy;
    private final Admission admission;
    private final Set<String> hostsWithTopics = new HashSet<>();

    RequestChannel(
            Bus bus,
            Publisher publisher,
            Codec codec,
            PolicySource policy,
            @ConfigProperty(name = "slotgate.admission.signing-key") Path signingKey)
            throws IOException {
        this.bus = bus;
        this.publisher = publisher;
        this.policy = policy;
        this.admission = new Admission(codec, new RotatingKey(signingKey), earlierHosts(bus, policy));
    }

    /** After a restart with a broken policy, a resend must still reach the one host that knows whether it ran. */
    private static List<String> earlierHosts(Bus bus, PolicySource policy) {
        if (Policies.lastGood(policy.current()).isPresent()) {
            return List.of();
        }
        String prefix = Topic.decisions("").name();
        try (Admin admin = bus.admin()) {
            return Bus.await(admin.listTopics().names()).stream()
                    .filter(topic -> topic.startsWith(prefix))
                    .map(topic -> topic.substring(prefix.length()))
                    .toList();
        }
    }

    /** Observing this has the bean made before its channel opens, so that a fault here stops the start. */
    void start(@Observes @Priority(Wiring.BEFORE_CHANNELS) StartupEvent startup) {}

    @Incoming("admission-requests")
    @Blocking
    CompletionStage<Void> admit(Message<List<byte[]>> batch) {
        List<Outgoing> answers = new ArrayList<>();
        for (Inbound record : Inbound.allOf(batch)) {
            answers.addAll(Patience.untilBrokerAnswers(() -> answer(record)));
        }
        try {
            publisher.deliver(answers);
        } catch (KafkaException e) {
            return batch.nack(e);
        }
        return batch.ack();
    }

    private List<Outgoing> answer(Inbound record) {
        Admission.Answer answer = admission.answer(record, policy.current());
        answer.host().ifPresent(this::ensureTopic);
        return answer.records();
    }

    @Produces
    @Singleton
    @Readiness
    HealthCheck policyHealth() {
        return () -> Policies.health("admission policy", policy.current());
    }

    /** A host may be in the policy before its launcher has ever run. */
    private void ensureTopic(String host) {
        if (!hostsWithTopics.contains(host)) {
            bus.createMissing(List.of(Topic.decisions(host)));
            hostsWithTopics.add(host);
        }
    }
}
