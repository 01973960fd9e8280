package dev.slotgate.e2e.egress;

import static dev.slotgate.e2e.harness.Origin.BOUND;
import static dev.slotgate.e2e.harness.Origin.TUNNEL;
import static dev.slotgate.e2e.harness.ResultAssert.assertResult;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.slotgate.e2e.harness.Draft;
import dev.slotgate.e2e.harness.Instance;
import dev.slotgate.e2e.harness.OnSharedInstance;
import dev.slotgate.e2e.harness.Origin;
import dev.slotgate.e2e.harness.Owner;
import dev.slotgate.e2e.harness.Scenario;
import dev.slotgate.e2e.harness.Site;
import dev.slotgate.e2e.harness.Waits;
import dev.slotgate.events.Denial;
import dev.slotgate.events.Result;
import dev.slotgate.events.Traffic;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.NoticeCode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a step reaches, and what it is told when it does not. */
@OnSharedInstance
class DestinationsTest {
    @AutoClose
    private final Origin origin = new Origin();

    private Instance instance;

    @BeforeEach
    void allow(Scenario scenario) {
        instance = scenario.instance();
        instance.usePolicy(Site.USUAL_RULES, origin.policy(origin.tls("*.cdn.test")));
    }

    @Test
    void aStepWithNoEgressIsToldWhatToAddAndThatWorks() {
        String url = "https://" + origin.tls("a.cdn.test") + "/hello";
        Result first = Draft.launch(instance.client(), "curl", "-sS", url)
                .user("carol")
                .send();

        Denial denial = onlyDenial(first, origin.tls("a.cdn.test"));
        assertThat(denial.getFix()).isEqualTo("add " + origin.tls("a.cdn.test") + " to egress");
        assertThat(origin.takeSeen()).isEmpty();
        Result second = Draft.launch(instance.client(), "curl", "-sS", url)
                .user("carol")
                .with(fields ->
                        fields.setEgress(List.of(denial.getRemedy().getValue())).setFailOnDenial(true))
                .send();
        assertResult(second).succeeded().printed("hello\n");
        assertThat(second.getConnections())
                .singleElement()
                .returns(1L, Traffic::getCount)
                .matches(each -> each.getBytesReceived() > each.getBytesSent() / 2 && each.getBytesSent() > 0);
        Waits.await("the audit trail").untilAsserted(() -> {
            assertThat(instance.cli("audit", "denials", "--destination", origin.tls("A.cdn.test"), "--json")
                            .run()
                            .jsonLines())
                    .extracting(row -> row.path("requestId").asText())
                    .containsExactly(first.getId());
            assertThat(instance.cli("audit", "trace", second.getId()).run().stdout())
                    .contains("Connections\n  " + origin.tls("a.cdn.test"));
        });
    }

    @Test
    void aLookupAloneIsDeniedByNameAndNoRemedyIsOfferedThatThePolicyWouldRefuse() {
        Result result = origin.step(
                        instance, "getent ahosts stolen-data.evil.test; getent ahosts $(hostname) localhost")
                .send();

        assertThat(onlyDenial(result, "stolen-data.evil.test").getRemedy()).isNull();
    }

    @Test
    void aNameOpensNoOtherPortAndAWildcardNotItsOwnName() {
        Result result = origin.step(
                        instance,
                        "curl -s http://$1/hello; curl -s https://$2/hello; curl -s https://$3/hello",
                        origin.plain("a.cdn.test"),
                        origin.tls("cdn.test"),
                        origin.tls("A.CDN.test."))
                .with(fields -> fields.setEgress(List.of(origin.tls("*.cdn.test"))))
                .send();

        assertResult(result).printed("hello\n");
        assertThat(result.getDenials())
                .extracting(Denial::getDestination)
                .containsExactly(origin.plain("a.cdn.test"), origin.tls("cdn.test"));
    }

    @ParameterizedTest
    @ValueSource(strings = {TUNNEL, BOUND})
    void theNameInTlsAndHttpMustBeTheDestinations(String name) {
        Result result =
                origin.step(instance, """
                curl -sk --connect-to ::$1 https://other.test/hello
                curl -s -H 'Host: other.test' http://$2/hello
                [[ $1 = tunnel* ]] || for version in 1.1 2; do curl -s --http$version -H 'Host: other.test' https://$1/hello; done
                """, origin.tls(name), origin.plain(name)).send();

        assertThat(origin.takeSeen()).isEmpty();
        assertThat(result.getDenials())
                .extracting(Denial::getDestination, Denial::getCount)
                .containsExactlyInAnyOrder(
                        tuple(origin.tls("other.test"), name.equals(BOUND) ? 3L : 1L),
                        tuple(origin.plain("other.test"), 1L));
    }

    @Test
    void theStepsOwnServerMayHaveADestinationsPort() {
        String script = """
                curl -sS http://$1/hello
                python3 -c 'import socket, sys; socket.create_server(("127.0.0.1", int(sys.argv[1]))); print("mine")' ${1#*:}
                """;
        assertResult(origin.step(instance, script, origin.plain(TUNNEL)).send()).printed("hello\nmine\n");
    }

    @Test
    void anUpstreamProxyCarriesEveryConnection() {
        instance.usePolicy(Site.USUAL_RULES, origin.policy() + "  via: http://ann:word@" + origin.plain("127.0.0.1"));

        assertResult(origin.step(
                                instance,
                                "curl -sS https://$1/hello https://$2/hello; head -n 1 < /dev/tcp/${3/://}",
                                origin.tls(TUNNEL),
                                origin.tls(BOUND),
                                origin.raw(TUNNEL))
                        .send())
                .printed("hello\nhello\nready\n");

        assertThat(origin.takeSeen())
                .filteredOn(seen -> seen.has("connect"))
                .hasSize(3)
                .allMatch(seen -> seen.has("proxy-authorization"));
    }

    @Test
    void aConnectionIsCutWhenItsDestinationLeavesThePolicy(Scenario scenario) {
        CompletableFuture<Result> result = midStream(scenario, "curl -s https://$1/hello");

        instance.usePolicy(Site.USUAL_RULES);

        assertResult(result.join()).failed(Code.EXIT_NONZERO).printed("data: s");
        assertThat(onlyDenial(result.join(), origin.tls(TUNNEL)).getCount()).isEqualTo(2);
    }

    @Test
    void aDestinationThatIsDownIsANoticeAndNoDenial() {
        instance.usePolicy(Site.USUAL_RULES, origin.policy("tunnel.test:1"));

        Result result = origin.step(instance, "curl -s http://tunnel.test:1/")
                .with(fields -> fields.setEgress(List.of("tunnel.test:1")))
                .send();

        assertResult(result).failed(Code.EXIT_NONZERO).noticed(NoticeCode.UNREACHABLE);
        assertThat(result.getDenials()).isEmpty();
    }

    @Test
    void garbageAndFloodsEndOnlyTheirOwnConnections() {
        String script = """
                import os, socket, sys
                def dial(to): return socket.create_connection(to.split(':'))
                resolver = socket.socket(type=socket.SOCK_DGRAM)
                for size in range(600): resolver.sendto(os.urandom(size), ('127.0.0.1', 53))
                for garbage in (b'\\x16\\3\\1\\0\\4\\2\\0\\0\\0', b'GET / HTTP/1.1\\r\\nno colon\\r\\n\\r\\n'):
                    with dial(sys.argv[1]) as bad:
                        bad.sendall(garbage)
                        try: bad.recv(1)
                        except ConnectionResetError: print('reset')
                held = []
                try:
                    while len(held) < 300 and (next := dial(sys.argv[2])).recv(1): held.append(next)
                except ConnectionResetError: print(len(held))
                """;
        Result result = origin.step(
                        instance,
                        "python3 -c \"$1\" $2 $3; curl -sS --retry 5 --retry-all-errors https://$2/hello",
                        script,
                        origin.tls(BOUND),
                        origin.raw(TUNNEL))
                .send();

        assertResult(result).succeeded().printed("reset\nreset\n256\nhello\n");
        assertThat(result.getDenials())
                .extracting(Denial::getMessage)
                .anyMatch(text -> text.contains("ClientHello"))
                .anyMatch(text -> text.contains("256 connections"));
    }

    @Test
    void explainAndWhatIfKnowTheRules(Scenario scenario) throws IOException {
        String to = origin.tls(TUNNEL);
        assertThat(instance.cli("explain", "--user", "carol", "--destination", to)
                        .run()
                        .orFail()
                        .stdout())
                .contains("NETWORK", "add " + to + " to egress");
        assertThat(instance.cli("explain", "--user", "carol", "--egress", to, "--destination", to)
                        .run()
                        .orFail()
                        .stdout())
                .startsWith("nothing denies");

        Result reached = origin.step(instance, "true").send();
        Result bound = origin.step(instance, "true")
                .with(fields -> fields.setEgress(List.of()))
                .send();
        Path without = Files.writeString(
                scenario.path("proposal.yaml"),
                Files.readString(scenario.site().policyFile()).split("egress:", -1)[0]);
        Waits.await("the audit trail")
                .untilAsserted(() -> assertThat(instance.cli("audit", "what-if", "--policy", without)
                                .run()
                                .stdout())
                        .contains(
                                reached.getId() + "  app -> NETWORK_NOT_ALLOWED",
                                bound.getId(),
                                "were [llm], and would be []"));
    }

    @Test
    void whenEgressDiesStepsLoseTheNetworkAndItComesBack(Scenario scenario) throws IOException {
        ProcessHandle service = ProcessHandle.of(instance.process().pid())
                .orElseThrow()
                .children()
                .filter(child -> child.info().commandLine().orElse("").contains("--unprivileged"))
                .findAny()
                .orElseThrow();
        assertThat(Files.readString(Path.of("/proc/" + service.pid() + "/status")))
                .doesNotContain("Uid:\t0")
                .contains("CapPrm:\t0000000000000000");
        CompletableFuture<Result> running = midStream(
                scenario,
                "until curl -s https://$1/hello; [ $? = 7 ]; do :; done; sleep 0.3; curl -s https://$1/hello");
        Draft later = Draft.launch(instance.client(), "curl", "-sS", "https://" + origin.tls(TUNNEL) + "/hello")
                .user("carol")
                .with(fields -> fields.setEgress(origin.destinations()));

        service.destroyForcibly();

        Result refused = later.send();
        assertResult(refused).refused(Code.EGRESS_UNAVAILABLE).returns(true, Result::getRetryable);
        assertResult(Draft.launch(instance.client(), "true").user("carol").send())
                .succeeded();
        assertResult(running.join()).printed("data: s").noticed(NoticeCode.UNREACHABLE);
        assertThat(onlyDenial(running.join(), origin.tls(TUNNEL)).getMessage()).contains("egress-svc stopped");
        assertResult(Waits.await("its return").until(later::send, result -> !result.getRetryable()))
                .printed("hello\n");
        assertThat(instance.metrics()).contains("slotgate_egress_connections_total 1.0");
    }

    /** Returns once a step has the first event of a stream that stays open. It runs the script when that ends. */
    private CompletableFuture<Result> midStream(Scenario scenario, String script) {
        Path out = scenario.folder("out", Owner.SHARED, "2770");
        CompletableFuture<Result> result = origin.step(
                        instance, "curl -sN https://$1/events | tee heard; " + script, origin.tls(TUNNEL))
                .outputs(out)
                .start();
        Waits.await("the stream")
                .untilAsserted(() -> assertThat(out.resolve("heard")).hasContent("data: s"));
        return result;
    }

    private static Denial onlyDenial(Result result, String destination) {
        assertThat(result.getDenials())
                .as("%s", result)
                .extracting(Denial::getCode, Denial::getDestination)
                .containsExactly(tuple("NETWORK", destination));
        return result.getDenials().get(0);
    }
}
