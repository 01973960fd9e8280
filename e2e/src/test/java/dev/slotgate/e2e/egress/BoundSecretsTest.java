package dev.slotgate.e2e.egress;

import static dev.slotgate.e2e.harness.Origin.BOUND;
import static dev.slotgate.e2e.harness.Origin.KEY;
import static dev.slotgate.e2e.harness.Origin.TUNNEL;
import static dev.slotgate.e2e.harness.ResultAssert.assertResult;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.slotgate.e2e.harness.Instance;
import dev.slotgate.e2e.harness.OnSharedInstance;
import dev.slotgate.e2e.harness.Origin;
import dev.slotgate.e2e.harness.Scenario;
import dev.slotgate.e2e.harness.Site;
import dev.slotgate.events.Denial;
import dev.slotgate.events.Result;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@OnSharedInstance
class BoundSecretsTest {
    @AutoClose
    private final Origin origin = new Origin();

    private Instance instance;

    @BeforeEach
    void allow(Scenario scenario) {
        instance = scenario.instance();
        instance.usePolicy(Site.USUAL_RULES, origin.policy());
    }

    @ParameterizedTest
    @ValueSource(strings = {"--http1.1", "--http2"})
    void theDestinationGetsItInHeadersAndTheStepNever(String version) {
        // Reversed, since the launcher would mask the key itself in a result.
        Result result = origin.step(instance, """
                { env; curl -sSi $1 -H "x-api-key: $KEY" "https://$2/echo?$KEY"
                  curl -sS $1 -u "me:$KEY" https://$2/echo
                  curl -sS $1 --compressed -H "x-api-key: Bearer $KEY" https://$2/gzip
                  curl -sS $1 -X TRACE -H "x-api-key: $KEY" https://$2/echo
                  curl -s $1 --compressed -H "x-api-key: $KEY" https://$2/brotli; } | rev
                """, version, origin.tls(BOUND)).send();

        List<JsonNode> seen = origin.takeSeen();
        String basic = Base64.getEncoder().encodeToString(("me:" + KEY).getBytes(UTF_8));
        assertThat(seen)
                .as("%s", result)
                .hasSize(5)
                .allMatch(each -> version.contains(each.path("version").asText().substring(0, 1)));
        assertThat(seen.get(0).path("x-api-key").asText()).isEqualTo(KEY);
        assertThat(seen.get(0).path("url").asText()).startsWith("/echo?slotgate-");
        assertThat(seen.get(1).path("authorization").asText()).isEqualTo("Basic " + basic);
        assertThat(seen.get(3).path("x-api-key").asText()).startsWith("slotgate-");
        String stars = "*".repeat(KEY.length());
        assertThat(new StringBuilder(result.getStdout()).reverse().toString())
                .contains("KEY=slotgate-", "x-echo: " + stars, "Bearer " + stars)
                .doesNotContain(KEY, basic);
        assertThat(result.getDenials())
                .singleElement()
                .extracting(Denial::getMessage)
                .asString()
                .contains("encoding br");
    }

    @Test
    void nobodyElseGetsItAndEachLaunchHasAPlaceholderOfItsOwn() {
        String script =
                "for url in https://$1 http://$2; do curl -sS -H \"x-api-key: $KEY\" $url/hello; done >&2; echo -n $KEY";
        String placeholder = origin.step(instance, script, origin.tls(TUNNEL), origin.plain(BOUND))
                .send()
                .getStdout();

        assertResult(origin.step(
                                instance,
                                "curl -sS -H \"x-api-key: $1\" https://$2/hello",
                                placeholder,
                                origin.tls(BOUND))
                        .send())
                .succeeded();

        assertThat(origin.takeSeen())
                .hasSize(3)
                .allMatch(seen -> seen.path("x-api-key").asText().equals(placeholder));
    }

    @Test
    void aServerThatCannotProveItsNameGetsNothing() {
        String wrongName = origin.policy().replace(BOUND, "impostor.test");
        for (String policy : List.of(origin.policy().replaceFirst("  trust: .*\n", ""), wrongName)) {
            instance.usePolicy(Site.USUAL_RULES, policy);
            String to = origin.tls(policy.equals(wrongName) ? "impostor.test" : BOUND);

            Result result = origin.step(instance, "curl -sk -H \"x-api-key: $KEY\" https://$1/hello", to)
                    .with(fields -> fields.setEgress(List.of(to)))
                    .send();

            assertThat(origin.takeSeen()).isEmpty();
            assertThat(result.getDenials())
                    .singleElement()
                    .extracting(Denial::getMessage)
                    .asString()
                    .contains(to, "certificate is not trusted");
        }
    }

    @Test
    void responsesThatExpandAndAreNotReadEndOnlyTheirConnection() {
        String script = """
                const session = require('http2').connect('https://' + process.argv[1]).on('error', () => {});
                for (let i = 0; i < 8; i++) session.request({':path': '/bomb'}).on('error', () => {});
                """;
        Result result = origin.step(instance, "node -e \"$1\" $2; curl -sS https://$2/hello", script, origin.tls(BOUND))
                .send();

        assertResult(result).printed("hello\n");
        assertThat(result.getDenials())
                .singleElement()
                .extracting(Denial::getMessage)
                .asString()
                .contains("unread responses");
    }
}
