package dev.slotgate.artifact;

import dev.slotgate.schemas.Topic;
import dev.slotgate.service.TopicUse;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.util.List;

/** The shared topics of artifact-svc. */
@Singleton
final class ArtifactTopics {
    @Produces
    TopicUse use() {
        return new TopicUse(
                List.of(Topic.RESULTS, Topic.ARTIFACTS, Topic.AUDIT, Topic.DEAD_LETTERS, Topic.HOSTS, Topic.SCHEMAS));
    }
}
