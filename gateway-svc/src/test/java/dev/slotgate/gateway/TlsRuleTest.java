package dev.slotgate.gateway;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.smallrye.config.SmallRyeConfigBuilder;
import java.net.UnknownHostException;
import org.junit.jupiter.api.Test;

class TlsRuleTest {
    private static void start(String host, String certificate) throws UnknownHostException {
        new GatewayRoutes(null)
                .requireTls(
                        null,
                        new SmallRyeConfigBuilder()
                                .withDefaultValue("quarkus.http.host", host)
                                .withDefaultValue("quarkus.http.ssl.certificate.files", certificate)
                                .build());
    }

    @Test
    void beyondLoopbackTheServiceStartsOnlyWithACertificate() throws UnknownHostException {
        start("127.0.0.1", "");
        start("0.0.0.0", "certificate.pem");

        assertThatThrownBy(() -> start("0.0.0.0", "")).hasMessageContaining("in the clear");
    }
}
