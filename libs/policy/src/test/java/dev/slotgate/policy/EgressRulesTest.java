package dev.slotgate.policy;

import static dev.slotgate.policy.Fixtures.alice;
import static dev.slotgate.policy.Fixtures.approved;
import static dev.slotgate.policy.Fixtures.launch;
import static dev.slotgate.policy.Fixtures.policy;
import static dev.slotgate.policy.Fixtures.refused;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slotgate.events.Request;
import dev.slotgate.schemas.Code;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EgressRulesTest {
    private final Policy policy = policy("""
            allowHostNetwork: true
            egress:
              allow: [api.test, "*.cdn.test", {to: "db.test:5432", users: [bob]}]
              secrets: {llm: [api.test]}
            """);

    @Test
    void aRequestNamesOnlyWhatItsOwnerMayReach() {
        approved(alice().setEgress(List.of("HTTPS://API.test/", "*.a.cdn.test")), policy);
        approved(launch().setUser("bob").setEgress(List.of("db.test:5432")), policy);
        for (String beyond : List.of("db.test:5432", "api.test:80", "cdn.test:443")) {
            assertThat(refused(alice().setEgress(List.of(beyond)), policy, Code.NETWORK_NOT_ALLOWED)
                            .destination())
                    .isEqualTo(beyond);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "egress:", "egress: {allow: []}", "egress: {allow: [{to: api.test, users: []}]}"})
    void anEmptyListAllowsNothing(String egress) {
        refused(alice().setEgress(List.of("api.test")), policy(egress), Code.NETWORK_NOT_ALLOWED);
    }

    @Test
    void theHostsNetworkGoesWithNeitherEgressNorABoundSecret() {
        refused(alice().setNetwork("host").setEgress(List.of("api.test")), policy, Code.INVALID_REQUEST);
        refused(alice().setNetwork("host").setSecrets(Map.of("KEY", "llm")), policy, Code.NETWORK_NOT_ALLOWED);
        approved(alice().setNetwork("host").setSecrets(Map.of("KEY", "other")), policy);
    }

    @Test
    void aHostThatWouldLetABoundSecretInDisagreesWithTheApproval() {
        Request.Builder request = alice().setSecrets(Map.of("KEY", "llm"));

        assertThat(approved(request, policy)).isNotEqualTo(approved(request, policy()));
    }

    @Test
    void theHashFollowsTheMeaning() {
        assertThat(policy("egress: {allow: [b.test, a.test]}"))
                .isEqualTo(policy("egress: {allow: ['https://A.test/', 'b.test:443']}"))
                .isNotEqualTo(policy("egress: {allow: [b.test, {to: a.test, users: [bob]}]}"))
                .isNotEqualTo(policy());
        assertThat(policy("egress: {allow: []}")).isEqualTo(policy());
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "allow: ['*.com'] | anyone can register",
                "allow: ['a.test:99999'] | port",
                "allow: [{to: a.test, users: }] | must be a list",
                "secrets: {llm: [a.test]} | does not cover",
                "secrets: {llm: []} | at least one",
                "secrets: {llm: } | not empty",
                "privateNetworks: [10.0.0.1/8] | first address",
                "addresses: {a.test: b.test} | not an IP address",
                "addresses: {'*.a.test': 10.0.0.1} | wildcard",
                "via: socks5://proxy:1080 | not a proxy",
                "trust: ca.pem | absolute",
                "alow: [] | allow"
            })
    void anErrorNamesItsLine(String line, String cause) {
        byte[] text = (Fixtures.BASE + "egress:\n  " + line + "\n").getBytes(UTF_8);

        assertThatThrownBy(() -> PolicyFile.parse(Path.of("policy.yaml"), text)).hasMessageContainingAll("12", cause);
    }
}
