package dev.slotgate.service.records;

import dev.slotgate.events.Denial;
import dev.slotgate.events.Stage;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Refusal;
import dev.slotgate.schemas.Subject;
import dev.slotgate.schemas.Text;
import dev.slotgate.schemas.Topic;
import dev.slotgate.service.Meters;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What is kept of a record that cannot be decoded: its bytes as a dead letter, and a denial in the audit trail. */
public final class DeadLetters {
    private static final Logger LOG = LoggerFactory.getLogger(DeadLetters.class);
    private static final int REASON_LIMIT = 1000;

    private DeadLetters() {}

    public static List<Outgoing> of(Inbound record, Stage stage, String reason) {
        Denial denial = denial(record, stage, reason);
        Meters.denied(denial);
        return List.of(letter(record, reason), Outgoing.audit(AuditEvents.denied(denial)));
    }

    public static Subject subject(Inbound record) {
        return Subject.unreadable(record.requestId(), record.position());
    }

    public static Denial denial(Inbound record, Stage stage, String reason) {
        Refusal refusal = Refusal.of(
                Code.UNDECODABLE,
                "the record at " + record.position() + " cannot be read: " + reason,
                "write Avro in single-object encoding, and publish its schema on " + Topic.SCHEMAS.name()
                        + " first; the bytes are on " + Topic.DEAD_LETTERS.name());
        return subject(record).denial(stage, record.time(), refusal);
    }

    /** The original bytes. Those that no event could hold are cut, and the {@code size} header has the true size. */
    public static Outgoing letter(Inbound record, String reason) {
        String shortReason = Text.shorten(reason, REASON_LIMIT);
        LOG.warn("Record sent to dead letters position={} reason={}", record.position(), Text.printable(shortReason));
        byte[] value = record.value();
        return new Outgoing(
                Topic.DEAD_LETTERS.name(),
                record.requestId(),
                value == null ? null : Arrays.copyOf(value, Math.min(value.length, Topic.MAX_EVENT_BYTES)),
                Map.of(
                        "origin", record.position(),
                        "reason", shortReason,
                        "size", Integer.toString(value == null ? 0 : value.length)));
    }
}
