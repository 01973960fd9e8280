package dev.slotgate.cli.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slotgate.cli.Fault;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LibrdkafkaTest {
    @Test
    void saslAndTlsAreTranslatedAndTuningIsNamed() {
        Librdkafka.Translation translation = Librdkafka.translate(Map.of(
                "security.protocol", "SASL_SSL",
                "sasl.jaas.config",
                        "org.apache.kafka.common.security.scram.ScramLoginModule required username='me' password=\"a\\\"b= c;\";",
                "ssl.truststore.type", "PEM",
                "ssl.truststore.location", "/ca.pem",
                "ssl.keystore.type", "PKCS12",
                "ssl.keystore.location", "/me.p12",
                "ssl.keystore.password", "p",
                "max.poll.records", "5"));

        assertThat(Librdkafka.lines(translation.settings()))
                .containsExactly(
                        "sasl.password=a\"b= c;",
                        "sasl.username=me",
                        "security.protocol=SASL_SSL",
                        "ssl.ca.location=/ca.pem",
                        "ssl.endpoint.identification.algorithm=https",
                        "ssl.keystore.location=/me.p12",
                        "ssl.keystore.password=p");
        assertThat(translation.leftOut()).containsExactly("max.poll.records");
    }

    @ParameterizedTest
    @CsvSource({
        "ssl.truststore.location, /ca.jks, a JKS trust store",
        "ssl.keystore.location, /me.jks, a JKS key store",
        "ssl.enabled.protocols, TLSv1.3, ssl.enabled.protocols",
        "sasl.jaas.config, my.OwnModule required password=hunter2;, my.OwnModule",
        "sasl.jaas.config, my.OwnModule required hunter2;, is not of the form"
    })
    void whatHasNoEqualIsNamedWithoutItsSecret(String name, String value, String cause) {
        assertThatThrownBy(() -> Librdkafka.translate(Map.of(name, value)))
                .isInstanceOf(Fault.class)
                .hasMessageContaining(cause)
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void aValueOfSeveralLinesIsNotPrintedAsSeveralSettings() {
        assertThatThrownBy(() -> Librdkafka.lines(Map.of("ssl.ca.pem", "a\nb"))).hasMessageContaining("--json");
    }
}
