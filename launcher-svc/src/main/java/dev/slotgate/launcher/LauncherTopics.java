package dev.slotgate.launcher;

import dev.slotgate.schemas.Topic;
import dev.slotgate.service.TopicUse;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.util.List;

/** The shared topics of launcher-svc. */
@Singleton
final class LauncherTopics {
    @Produces
    TopicUse use() {
        return new TopicUse(
                List.of(Topic.RESULTS, Topic.OUTPUT, Topic.AUDIT, Topic.DEAD_LETTERS, Topic.HOSTS, Topic.SCHEMAS));
    }
}
