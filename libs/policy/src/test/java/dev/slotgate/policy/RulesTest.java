package dev.slotgate.policy;

import static dev.slotgate.policy.Fixtures.POLICY;
import static dev.slotgate.policy.Fixtures.alice;
import static dev.slotgate.policy.Fixtures.approved;
import static dev.slotgate.policy.Fixtures.launch;
import static dev.slotgate.policy.Fixtures.outcome;
import static dev.slotgate.policy.Fixtures.parse;
import static dev.slotgate.policy.Fixtures.policy;
import static dev.slotgate.policy.Fixtures.refused;
import static dev.slotgate.policy.Fixtures.request;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.slotgate.events.Approved;
import dev.slotgate.events.Limits;
import dev.slotgate.events.Request;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Codec;
import dev.slotgate.schemas.Network;
import dev.slotgate.schemas.Requests;
import dev.slotgate.schemas.SchemaSource;
import dev.slotgate.schemas.TraceMode;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class RulesTest {
    static Stream<Request.Builder> oneOfEachKind() {
        return Stream.of(
                launch().setKind("LAUNCH")
                        .setTrace("Full")
                        .setFailOnDenial(true)
                        .setOutputDir("out")
                        .setEnv(Map.of("A", "value"))
                        .setSecrets(Map.of("KEY", "api"))
                        .setStdin("input")
                        .setLimits(new Limits(10L, null, null, null, null, null)),
                request("prepare").setWrite(List.of("a")),
                request("explain").setPath("/etc/shadow").setAccess("READ").setRead(List.of("a")),
                request("cancel").setTarget("r0"),
                request("Open-Scope")
                        .setConnection("c")
                        .setTransport("headless")
                        .setLeaseSeconds(5L),
                request("close-scope").setConnection("c"),
                request("publish")
                        .setConnection("c")
                        .setSource("s.png")
                        .setDestination("a/s.png")
                        .setWrite(List.of("a"))
                        .setOverwrite(false));
    }

    @ParameterizedTest
    @MethodSource("oneOfEachKind")
    void verdictSurvivesTheWireAndRedaction(Request.Builder builder) throws Exception {
        Codec codec = new Codec(SchemaSource.NONE);
        Approved approved = approved(builder.setUser("alice"));
        Request received = codec.decode(Request.class, Codec.encode(builder.build()));
        Verdict sent = new Verdict.Allow(codec.decode(Approved.class, Codec.encode(approved)));

        assertThat(Rules.decide(received, POLICY)).isEqualTo(sent);
        assertThat(Rules.decide(Requests.redacted(received), POLICY)).isEqualTo(sent);
    }

    static Stream<Arguments> malformed() {
        return Stream.of(
                arguments("kind", request("lunch")),
                arguments("command", request("launch")),
                arguments("command", launch().setCommand(List.of("", "x"))),
                arguments("write", request("prepare")),
                arguments("access", request("explain").setAccess("execute").setPath("a")),
                arguments("path", request("explain").setAccess("read")),
                arguments("target", request("cancel")),
                arguments("transport", request("open-scope").setConnection("c")),
                arguments("connection", request("close-scope")),
                arguments("source and destination", request("publish").setConnection("c")),
                arguments("blocked", request("prepare").setWrite(List.of("a")).setBlocked(List.of("a/b"))),
                arguments("overwrite", launch().setOverwrite(false)),
                arguments("network", launch().setNetwork("bridge")),
                arguments("trace", launch().setTrace("on")),
                arguments("account", launch().setAccount("root")),
                arguments("read holds a NUL", launch().setRead(List.of("a\0b"))),
                arguments("command holds a NUL", launch().setCommand(List.of("a", "\0"))),
                arguments("env holds a NUL", launch().setEnv(Map.of("A", "\0"))),
                arguments("labels holds half", launch().setLabels(Map.of(String.valueOf((char) 0xD800), ""))),
                arguments("id", launch().setId("")),
                arguments("id", launch().setId("a\nb")),
                arguments("id", launch().setId("a".repeat(257))),
                arguments("user", launch().setUser("../bob")),
                arguments("user", launch().setUser("")),
                arguments("connection", alice().setConnection(" ")),
                arguments("labels", launch().setLabels(Map.of("", "x"))),
                arguments("A=B", launch().setEnv(Map.of("A=B", "x"))),
                arguments("secrets", alice().setSecrets(Map.of("KEY", "../bob/api"))),
                arguments("both", alice().setSecrets(Map.of("K", "api")).setEnv(Map.of("K", "x"))),
                arguments("write", launch().setWrite(List.of(""))),
                arguments("outputDir", launch().setOutputs(List.of("a"))),
                arguments("timeoutSeconds", launch().setTimeoutSeconds(-1L)),
                arguments("timeoutSeconds", launch().setTimeoutSeconds(Long.MAX_VALUE)),
                arguments("limits.tmpBytes", launch().setLimits(new Limits(null, null, null, 0L, null, null))),
                arguments("failOnDenial", launch().setFailOnDenial(true).setTrace("opens")));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("malformed")
    void malformedRequestNamesItsFault(String named, Request.Builder request) {
        assertThat(refused(request, Code.INVALID_REQUEST).message()).contains(named);
    }

    static Stream<Arguments> oversized() {
        return Stream.of(
                arguments("the request takes", launch().setStdin("x".repeat(Requests.MAX_BYTES))),
                arguments("1001 paths", launch().setRead(paths(1001))),
                arguments("a path in read takes", launch().setRead(List.of("/" + "é".repeat(2048)))),
                arguments("made absolute", launch().setRead(List.of("a".repeat(4096)))),
                arguments("labels", launch().setLabels(Map.of("a", "x".repeat(20_000)))),
                arguments("an argument", launch().setCommand(List.of("echo", "x".repeat(128 * 1024)))),
                arguments("in env", launch().setEnv(Map.of("A", "x".repeat(128 * 1024)))));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("oversized")
    void oversizedRequestIsTooLarge(String named, Request.Builder request) {
        assertThat(refused(request, Code.TOO_LARGE).message()).contains(named);
    }

    @Test
    void standardInputMayHoldANul() {
        assertThat(Rules.decide(launch().setStdin("a\0b\0").build(), POLICY)).isInstanceOf(Verdict.Allow.class);
    }

    @Test
    void requestAtTheLimitsIsAllowed() {
        assertThat(approved(launch().setRead(paths(1000))).getRead()).hasSize(1000);
        assertThat(approved(launch().setRead(List.of("/srv/ws/" + "a".repeat(4088))))
                        .getRead())
                .hasSize(1);
    }

    @Test
    void approvalThatWouldNotFitAnEventIsTooLarge() {
        Policy deep = parse(Fixtures.BASE.replace("/srv/ws", "/deep".repeat(100)));

        assertThat(refused(alice().setRead(paths(1000)), deep, Code.TOO_LARGE).message())
                .contains("approval");
    }

    @Test
    void hostNetworkIsForThoseThePolicyNames() {
        Policy some = policy("appAccount: allow", "allowHostNetwork: [alice, carol]");

        refused(alice().setNetwork("HOST"), Code.NETWORK_NOT_ALLOWED);
        refused(launch().setUser("bob").setNetwork("host"), some, Code.NETWORK_NOT_ALLOWED);
        refused(launch().setNetwork("host"), some, Code.NETWORK_NOT_ALLOWED);
        assertThat(outcome(alice().setNetwork("host"), some)).isEqualTo("slot08");
        assertThat(outcome(launch().setUser("carol").setNetwork("host"), some)).isEqualTo("app");
        assertThat(outcome(alice().setNetwork("host"), policy("allowHostNetwork: true")))
                .isEqualTo("slot08");
    }

    @Test
    void secretsNeedAnOwnerNamedOutright() {
        Map<String, String> secrets = Map.of("KEY", "api");

        refused(launch().setSecrets(secrets), Code.SECRET_MISSING);
        refused(launch().setSecrets(secrets).setCwd("_users/alice"), Code.SECRET_MISSING);
        refused(launch().setSecrets(secrets).setCommand(List.of("/srv/slots/run/slot08/x")), Code.SECRET_MISSING);
        assertThat(approved(launch().setSecrets(secrets).setSlot("slot08")).getOwner())
                .isEqualTo("alice");
    }

    @Test
    void scopesNeedAnOwner() {
        refused(launch().setConnection("c"), Code.SCOPE_NOT_OPEN);
        refused(request("open-scope").setConnection("c").setTransport("extension"), Code.INVALID_REQUEST);
    }

    @Test
    void hostIsOptionalOnlyWhenThereIsOne() throws Exception {
        Policy fleet = policy("hosts: [a, b]");

        assertThat(Routing.hostOf(alice().build(), POLICY)).isEqualTo("local");
        assertThat(Routing.hostOf(alice().setHost("b").build(), fleet)).isEqualTo("b");
        assertThat(refused(alice(), fleet, Code.UNKNOWN_HOST).fix()).contains("a, b");
        refused(alice().setHost("elsewhere"), Code.UNKNOWN_HOST);
    }

    @Test
    void launchSettingsHaveDefaults() {
        assertThat(LaunchSettings.of(launch().build()))
                .isEqualTo(new LaunchSettings(Network.NONE, TraceMode.FULL, Optional.of(Duration.ofHours(1))));
        assertThat(LaunchSettings.of(launch().setNetwork("Host")
                        .setTrace("OFF")
                        .setTimeoutSeconds(0L)
                        .build()))
                .isEqualTo(new LaunchSettings(Network.HOST, TraceMode.OFF, Optional.empty()));
    }

    private static List<String> paths(int count) {
        return IntStream.range(0, count).mapToObj(n -> "Workflow/" + n).toList();
    }
}
