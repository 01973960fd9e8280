package dev.slotgate.audit;

import dev.slotgate.schemas.Topic;
import dev.slotgate.service.TopicUse;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.util.List;

/** The topics of audit-svc. It writes only to report a record that it cannot read. */
@Singleton
final class AuditTopics {
    @Produces
    TopicUse use() {
        return new TopicUse(List.of(Topic.AUDIT, Topic.DEAD_LETTERS, Topic.HOSTS, Topic.SCHEMAS));
    }
}
