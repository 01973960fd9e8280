package dev.slotgate.e2e.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slotgate.e2e.harness.Fleet;
import dev.slotgate.e2e.harness.Node;
import dev.slotgate.e2e.harness.Waits;
import dev.slotgate.events.Heartbeat;
import dev.slotgate.keys.ConsolePasses;
import dev.slotgate.schemas.Codec;
import dev.slotgate.schemas.Topic;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Instant;
import java.util.List;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;

/** What an open page shows while the system behind it fails. */
class TroubleTest {
    @Test
    void staleDataLooksStaleAndRecoversByItself() throws IOException {
        try (Browser browser = new Browser();
                Fleet fleet = new Fleet("local")) {
            fleet.admission("one");
            Node audit = fleet.audit();
            fleet.start();
            beat(fleet, "east", "aaa", Instant.now().minusSeconds(3600));
            for (String host : List.of("north", "south", "west")) {
                beat(
                        fleet,
                        host,
                        host.equals("west") ? "bbb" : "aaa",
                        Instant.now().plusSeconds(3600));
            }
            browser.open(new ConsolePasses(Files.readString(fleet.site().root().resolve("token")))
                    .link(audit.address().toString()));
            browser.open(audit.address().resolve("/hosts"));
            browser.awaitTexts("#hosts .status", "SILENT", "OK", "OK", "POLICY DIFFERS");
            browser.run("window.neverReloaded = true; document.body.style.minHeight = '5000px'; scrollTo(0, 4000)");

            audit.process().signal("STOP");
            browser.awaitTexts("body.stale #pulse", "Offline");
            assertThat(browser.run("return document.getElementById('staleness').getBoundingClientRect().top > 0"))
                    .isEqualTo(true);
            audit.process().signal("CONT");
            browser.awaitTexts("body:not(.stale) #pulse", "Live");

            audit.kill();
            browser.awaitTexts("body.stale #pulse", "Offline");
            audit.start().awaitReady();
            browser.awaitTexts("body:not(.stale) #pulse", "Live");

            fleet.broker().kill();
            browser.awaitTexts("body.stale .empty h1", "The broker cannot be read");
            assertThat(browser.run("return window.neverReloaded")).isEqualTo(true);
        }
    }

    private static void beat(Fleet fleet, String host, String policy, Instant time) {
        Heartbeat beat = Heartbeat.newBuilder()
                .setHost(host)
                .setService("launcher")
                .setTime(time)
                .setVersion("1")
                .setPolicyHash(policy.repeat(8))
                .build();
        try (Producer<String, byte[]> producer = fleet.bus().producer()) {
            assertThat(producer.send(new ProducerRecord<>(Topic.HOSTS.name(), host + "/launcher", Codec.encode(beat))))
                    .succeedsWithin(Waits.LIMIT);
        }
    }
}
