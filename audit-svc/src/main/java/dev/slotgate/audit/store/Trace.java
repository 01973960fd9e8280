package dev.slotgate.audit.store;

import dev.slotgate.events.AuditEvent;
import dev.slotgate.events.Denial;
import java.util.List;

/**
 * What is known of one request id.
 *
 * @param attempt the one that stands for the id; {@link Attempt#NONE} if there are only denials
 * @param denials the first page of the denials of all its attempts
 * @param attachments each time that somebody reached its terminal
 */
public record Trace(String requestId, Attempt attempt, Page<Denial> denials, List<AuditEvent> attachments) {}
