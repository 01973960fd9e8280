package dev.slotgate.e2e.reliability;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slotgate.client.bus.Bus;
import dev.slotgate.e2e.harness.Fleet;
import dev.slotgate.events.Denial;
import dev.slotgate.events.Stage;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Codec;
import dev.slotgate.schemas.Refusal;
import dev.slotgate.schemas.Subject;
import dev.slotgate.schemas.Topic;
import dev.slotgate.service.records.AuditEvents;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;

/** A power cut costs the broker the end of its log, and it gives those offsets to new records. */
class TruncatedLogTest {
    @Test
    void auditStoreSkipsNothing() throws IOException {
        try (Fleet fleet = new Fleet("local")) {
            fleet.audit();
            fleet.start();
            deny(fleet, "kept");
            Path log = fleet.stateOf("broker").resolve("slotgate.audit-0/00000000000000000000.log");
            long written = Files.size(log);
            deny(fleet, "lost");
            Store.awaitDenial(fleet, "lost", Code.NO_GRANT);

            fleet.audit().kill();
            fleet.broker().kill();
            try (FileChannel file = FileChannel.open(log, StandardOpenOption.WRITE)) {
                file.truncate(written);
            }
            fleet.broker().start().awaitReady();
            deny(fleet, "at the same offset");
            deny(fleet, "later");
            fleet.audit().start().awaitReady();

            Store.awaitDenial(fleet, "later", Code.NO_GRANT);
            assertThat(Store.denials(fleet)).containsOnlyKeys("kept", "lost", "at the same offset", "later");
        }
    }

    private static void deny(Fleet fleet, String id) {
        Denial denial =
                Subject.unreadable(id, id).denial(Stage.HOST, Instant.now(), Refusal.of(Code.NO_GRANT, "no", "ask"));
        try (Producer<String, byte[]> producer = fleet.bus().producer()) {
            Bus.await(producer.send(
                    new ProducerRecord<>(Topic.AUDIT.name(), 0, id, Codec.encode(AuditEvents.denied(denial)))));
        }
    }
}
