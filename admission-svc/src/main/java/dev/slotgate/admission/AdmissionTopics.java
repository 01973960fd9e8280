package dev.slotgate.admission;

import dev.slotgate.schemas.Topic;
import dev.slotgate.service.TopicUse;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;

/** Admission asks for every shared topic: in a fleet, no other role may create them. */
@Singleton
final class AdmissionTopics {
    @Produces
    TopicUse use() {
        return new TopicUse(Topic.SHARED);
    }
}
