package dev.slotgate.audit.store;

import dev.slotgate.events.AuditEvent;
import dev.slotgate.events.Denial;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * What is known of one request id.
 *
 * @param attempt the one that stands for the id; {@link Attempt#NONE} if there are only denials
 * @param denials the first page of the denials of all its attempts
 * @param commands the newest of the requests that were sent to run within it, newest first
 * @param attachments each time that somebody reached its terminal
 */
public record Trace(
        String requestId, Attempt attempt, Page<Denial> denials, List<AuditEvent> attachments, Page<Attempt> commands) {
    public List<Attempt> commandsOldestFirst() {
        List<Attempt> oldestFirst = new ArrayList<>(commands.items());
        Collections.reverse(oldestFirst);
        return oldestFirst;
    }
}
