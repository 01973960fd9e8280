package dev.slotgate.gateway;

import dev.slotgate.schemas.Topic;
import dev.slotgate.service.TopicUse;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.util.List;

/** The topics of gateway-svc. It writes to the audit topic only what it refuses itself. */
@Singleton
final class GatewayTopics {
    @Produces
    TopicUse use() {
        return new TopicUse(List.of(Topic.REQUESTS, Topic.RESULTS, Topic.OUTPUT, Topic.AUDIT, Topic.SCHEMAS));
    }
}
