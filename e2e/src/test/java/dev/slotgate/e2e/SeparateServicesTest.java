package dev.slotgate.e2e;

import static dev.slotgate.e2e.harness.ResultAssert.assertResult;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slotgate.client.SlotgateClient;
import dev.slotgate.client.bus.Bus;
import dev.slotgate.e2e.harness.Checkout;
import dev.slotgate.e2e.harness.Child;
import dev.slotgate.e2e.harness.Command;
import dev.slotgate.e2e.harness.Draft;
import dev.slotgate.e2e.harness.Http;
import dev.slotgate.e2e.harness.Patience;
import dev.slotgate.e2e.harness.Site;
import dev.slotgate.events.Denial;
import dev.slotgate.events.Result;
import dev.slotgate.schemas.Code;
import dev.slotgate.service.signing.SigningKey;
import dev.slotgate.standalone.broker.Broker;
import dev.slotgate.standalone.broker.Endpoint;
import dev.slotgate.standalone.broker.Ports;
import dev.slotgate.standalone.broker.Secret;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** A fleet's layout: each service is a process of its own, set up by environment, on a bare broker. */
class SeparateServicesTest {
    private record Service(Child process, URI address) implements AutoCloseable {
        void awaitReady() {
            process.await("readiness", () -> Http.isReady(address));
        }

        @Override
        public void close() {
            process.close();
        }
    }

    @AutoClose
    private final Site site = new Site();

    private final Path signingKey = site.root().resolve("signing.pem");
    private final Path trustedKeys = site.root().resolve("trusted");
    private final Secret token = Secret.generate();
    private Endpoint kafka;

    @Test
    void servicesStartedAloneRunALaunchAndRecordARefusal() throws IOException {
        SigningKey.loadOrCreate(signingKey).trustIn(trustedKeys);
        kafka = new Endpoint(Ports.prefer(0), Secret.generate());

        try (Broker unused = Broker.start(Files.createDirectory(site.root().resolve("broker")), kafka);
                Service admission = admission();
                Service launcher = launcher();
                Service audit = audit()) {
            Stream.of(admission, launcher, audit).forEach(Service::awaitReady);
            try (SlotgateClient client = SlotgateClient.connect(new Bus(kafka.clientSettings()))) {
                Result launched =
                        Draft.launch(client, "touch", "ran").outputs("out").send();
                Result refused =
                        Draft.launch(client, "true").write("../outside").send();

                assertResult(launched).succeeded();
                assertThat(site.workspace().resolve("out/ran")).exists();
                assertBytesPassUnchanged(client);
                assertResult(refused).refused(Code.PATH_OUTSIDE_ROOTS);
                URI denials = audit.address().resolve("/api/denials");
                Patience.await("the refusal in the audit trail")
                        .untilAsserted(
                                () -> assertThat(Http.get(denials, token.text()).body())
                                        .contains(refused.getId(), "PATH_OUTSIDE_ROOTS", site.root() + "/outside"));
            }
        }
    }

    /** The services run under LANG=C, where the JVM would spell every name beyond ASCII with question marks. */
    private void assertBytesPassUnchanged(SlotgateClient client) {
        String script =
                "printf '[%s]' \"$@\" \"$NAME\" \"${PWD##*/}\" | tee résumé.txt; printf 'caf\\351' | xargs touch; ls";
        Result result = Draft.launch(client, "sh", "-c", script, "sh", "", "a\nb", "日本語 🙂")
                .outputs("größe", "résumé.txt")
                .with(fields -> fields.setEnv(Map.of("NAME", "Zoë")))
                .send();
        Result denied = Draft.launch(client, "cat", "résumé.txt")
                .cwd("größe")
                .read("größe")
                .blocked("größe/résumé.txt")
                .send();

        assertResult(result).succeeded().printed("[][a\nb][日本語 🙂][Zoë][größe]caf\\xe9\nrésumé.txt\n");
        assertResult(denied).failed(Code.EXIT_NONZERO);
        assertThat(denied.getDenials())
                .extracting(Denial::getResolvedPath)
                .containsOnly(site.workspace() + "/größe/résumé.txt");
    }

    private Service admission() throws IOException {
        return start(Checkout.service("admission-svc")
                .env("SLOTGATE_POLICY", site.policyFile())
                .env("SLOTGATE_ADMISSION_SIGNING_KEY", signingKey));
    }

    private Service launcher() throws IOException {
        return start(Checkout.service("launcher-svc")
                .env("SLOTGATE_POLICY", site.policyFile())
                .env("SLOTGATE_TRUSTED_KEYS", trustedKeys)
                .env("SLOTGATE_LAUNCHER_STATE", site.root().resolve("launcher")));
    }

    private Service audit() throws IOException {
        return start(Checkout.service("audit-svc")
                .env("SLOTGATE_AUDIT_TOKEN_FILE", Files.writeString(site.root().resolve("token"), token.text()))
                .env("SLOTGATE_AUDIT_STATE", site.root().resolve("audit")));
    }

    private Service start(Command service) throws IOException {
        int port = Ports.prefer(0);
        kafka.clientSettings()
                .forEach((name, value) ->
                        service.env("KAFKA_" + name.replace('.', '_').toUpperCase(Locale.ROOT), value));
        service.env("LANG", "C").env("QUARKUS_HTTP_HOST", Ports.LOOPBACK).env("QUARKUS_HTTP_PORT", port);
        return new Service(service.in(site.root()).start(), URI.create("http://" + Ports.LOOPBACK + ":" + port));
    }
}
