package dev.slotgate.service;

import dev.slotgate.schemas.Topic;
import java.util.List;

/**
 * The shared topics that a service cannot work without. Each service has one such bean, and asks the broker about no
 * other topic, so that it needs no rights beyond its role's.
 */
public record TopicUse(List<Topic> topics) {}
