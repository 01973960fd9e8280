package dev.slotgate.e2e.gateway;

import static dev.slotgate.e2e.harness.ResultAssert.assertResult;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slotgate.e2e.harness.Draft;
import dev.slotgate.e2e.harness.Fleet;
import dev.slotgate.e2e.harness.Owner;
import dev.slotgate.e2e.harness.Tree;
import dev.slotgate.e2e.harness.Waits;
import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Two gateways as processes of their own, one with small quotas. */
class GatewayServiceTest {
    private static Fleet fleet;
    private static HttpCaller east;
    private static HttpCaller small;

    @BeforeAll
    static void start() throws IOException {
        fleet = new Fleet("local");
        fleet.admission("one");
        fleet.launcher("local");
        fleet.gateway("east");
        fleet.gateway("small")
                .command()
                .env("SLOTGATE_GATEWAY_MAX_OPEN_CALLS", 2)
                .env("SLOTGATE_GATEWAY_BURST", 20)
                .env("SLOTGATE_GATEWAY_CALLS_PER_SECOND", 5);
        fleet.start();
        east = HttpCaller.add(fleet.gateway("east").address(), fleet.gatewayTokens(), "carol", "carol");
        small = new HttpCaller(fleet.gateway("small").address(), east.token());
        Waits.await("the token").until(() -> small.post("", "").statusCode() == 400);
    }

    @AfterAll
    static void stop() {
        fleet.close();
    }

    /** It logs its start, and goes on once it is released. */
    private static Draft held() {
        Draft step = Draft.launch(
                null, "sh", "-c", "echo ran >> log; until [ -e go ]; do sleep 0.05; done; echo carols-words");
        return step.outputs(step.id());
    }

    private static Path release(Draft step) {
        Path log = fleet.site().workspace().resolve(step.id()).resolve("log");
        Waits.await("the step").until(() -> Files.exists(log));
        Tree.file(log.resolveSibling("go"), Owner.SHARED, "0644", "");
        return log;
    }

    @Test
    void killedGatewayRunsNothingTwiceAndAnotherTakesOver() {
        Draft step = held();
        assertThat(east.post("?wait=0", step).body()).isEqualTo("{\"id\":\"" + step.id() + "\"}");

        fleet.gateway("east").start();
        Waits.await("the other gateway").until(() -> small.post("?wait=0", step).statusCode() == 202);
        Path log = release(step);

        fleet.gateway("east").awaitReady();
        assertResult(east.send(step)).succeeded();
        assertThat(log).hasContent("ran");
    }

    @Test
    void eachTokenHasItsOwnQuotas() throws Exception {
        HttpCaller busy = HttpCaller.add(small.gateway(), fleet.gatewayTokens(), "busy", "carol");
        Draft step = held();
        List<HttpResponse<InputStream>> open = List.of(busy.stream(step), busy.stream(step));

        assertThat(busy.post("", step).body()).contains("TOO_MANY_REQUESTS", "2 calls open");
        assertThat(small.post("", "").statusCode()).isEqualTo(400);
        release(step);
        for (HttpResponse<InputStream> stream : open) {
            assertThat(HttpCaller.rest(stream)).contains("carols-words", "SUCCEEDED");
        }

        List<HttpResponse<String>> burst =
                Stream.generate(() -> busy.post("", "")).limit(200).toList();
        assertThat(burst)
                .anyMatch(answer -> answer.statusCode() == 429
                        && answer.headers().firstValue("Retry-After").isPresent());
        Waits.await("the bucket to refill").until(() -> busy.post("", "").statusCode() == 400);
    }

    @Test
    void streamThatIsOpenWhenAnothersLaunchTakesItsIdGetsNoneOfIt() throws Exception {
        HttpCaller dave = HttpCaller.add(east.gateway(), fleet.gatewayTokens(), "dave", "dave");
        Draft own = Draft.launch(null, "echo", "carols-words");
        fleet.admission("one").kill();
        assertThat(east.post("?wait=0", own).statusCode()).isEqualTo(202);
        HttpResponse<InputStream> stream =
                dave.stream(Draft.launch(null, "true").with(fields -> fields.setId(own.id())));

        fleet.admission("one").start().awaitReady();

        assertThat(HttpCaller.rest(stream)).contains("ID_REUSED").doesNotContain("carol");
        assertResult(east.send(own)).printed("carols-words\n");
    }

    @Test
    void brokerThatIsAwayIs503AndTheResendRunsOnce() throws Exception {
        Draft step = held();
        HttpResponse<InputStream> stream = east.stream(step);

        fleet.broker().kill();

        assertThat(east.post("?wait=0", Draft.launch(null, "true")).statusCode())
                .isEqualTo(503);
        assertThat(HttpCaller.rest(stream)).containsSubsequence("event: error", "BROKER_UNAVAILABLE", step.id());
        fleet.broker().start().awaitReady();
        Path log = release(step);
        Waits.await("the result").until(() -> east.post("", step).body().contains("SUCCEEDED"));
        assertThat(log).hasContent("ran");
    }
}
