package dev.slotgate.e2e.egress;

import static dev.slotgate.e2e.harness.Origin.BOUND;
import static dev.slotgate.e2e.harness.Origin.TUNNEL;
import static dev.slotgate.e2e.harness.ResultAssert.assertResult;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.slotgate.e2e.harness.Command;
import dev.slotgate.e2e.harness.Instance;
import dev.slotgate.e2e.harness.OnSharedInstance;
import dev.slotgate.e2e.harness.Origin;
import dev.slotgate.e2e.harness.Owner;
import dev.slotgate.e2e.harness.Scenario;
import dev.slotgate.e2e.harness.Site;
import dev.slotgate.e2e.harness.Waits;
import dev.slotgate.events.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@OnSharedInstance
class StreamsTest {
    @AutoClose
    private final Origin origin = new Origin();

    private Instance instance;

    @BeforeEach
    void allow(Scenario scenario) {
        instance = scenario.instance();
        instance.usePolicy(Site.USUAL_RULES, origin.policy());
    }

    /** {@code -Degress.idleSeconds=200} has the stream idle for that long. */
    @Test
    void eventsArriveAsTheyAreSent(Scenario scenario) throws IOException {
        Path out = scenario.folder("out", Owner.SHARED, "2770");
        String script =
                "for to; do for v in 1.1 2; do curl -sSN --http$v https://$to/events > $to-$v & done; done; wait";
        CompletableFuture<Result> result = instance.client()
                .send(origin.step(instance, script, origin.tls(TUNNEL), origin.tls(BOUND))
                        .outputs(out)
                        .build());
        Command all = Command.of("sh", "-c", "cat *").in(out);
        Duration idle = Duration.ofSeconds(Long.getLong("egress.idleSeconds", 0));

        Waits.await("the first events")
                .during(idle)
                .atMost(idle.plus(Waits.LIMIT))
                .until(() -> all.run().stdout().equals("data: s".repeat(4)));
        Files.createFile(origin.folder().resolve("go"));

        assertResult(result.orTimeout(Waits.LIMIT.toSeconds(), TimeUnit.SECONDS).join())
                .succeeded();
        assertThat(all.run().stdout()).isEqualTo("data: second\n\n".repeat(4));
    }

    @ParameterizedTest
    @ValueSource(strings = {TUNNEL, BOUND})
    void webSocketAndGrpcStreamsGoBothWays(String name) {
        String script = """
                const [to, plain] = process.argv.slice(1), headers = {'x-api-key': process.env.KEY};
                const shown = key => String(key).replace(/slotgate-.*/, 'placeholder').replace(/\\*+/, 'stars');
                const next = (source, event) => require('events').once(source, event).then(values => values[0]);
                async function webSocket(module, url) {
                    const request = require(module).get(url, {headers: {...headers, connection: 'Upgrade', upgrade: 'websocket'}});
                    const [, socket, head] = await require('events').once(request, 'upgrade');
                    const greeting = head.length ? head : await next(socket, 'data');
                    socket.write(Buffer.from('\\x81\\x04ping', 'latin1'));
                    console.log(shown(greeting.subarray(2)), String((await next(socket, 'data')).subarray(2)));
                    socket.destroy();
                }
                async function grpc() {
                    const session = require('http2').connect('https://' + to);
                    const call = session.request({...headers, ':method': 'POST', ':path': '/grpc', te: 'trailers'});
                    for (const message of ['one', 'yes']) {
                        call.write('\\0\\0\\0\\0\\x03' + message);
                        let answer = '';
                        while (answer.length < 8) answer += await next(call, 'data');
                        console.log(answer.slice(5));
                    }
                    const trailers = await next(call.end(), 'trailers');
                    console.log(trailers['grpc-status'], shown(trailers['grpc-message']));
                    session.close();
                }
                webSocket('https', 'https://' + to).then(() => webSocket('http', 'http://' + plain)).then(grpc);
                """;
        String key = name.equals(BOUND) ? "stars" : "placeholder";

        assertResult(origin.step(instance, "node -e \"$@\"", script, origin.tls(name), origin.plain(name))
                        .send())
                .succeeded()
                .printed(key + " ping\nplaceholder ping\none\nyes\n0 " + key + "\n");
    }

    @ParameterizedTest
    @CsvSource({"tunnel.test, --http1.1", "bound.test, --http1.1", "bound.test, --http2"})
    void aReaderThatStopsHoldsTheServerBackAndLargeBodiesArriveWhole(String name, String version, Scenario scenario)
            throws IOException {
        Path out = scenario.folder("out", Owner.SHARED, "2770");
        String script = """
                curl -sS $2 https://$1/megabytes/32 | { until test -e go; do sleep 0.05; done; cat > /tmp/body; }
                [ $(curl -sS $2 -T /tmp/body https://$1/digest) = $(sha256sum < /tmp/body | cut -c -64) ] && wc -c < /tmp/body
                """;
        CompletableFuture<Result> result = origin.step(instance, script, origin.tls(name), version)
                .outputs(out)
                .start();

        awaitBackPressure();
        Files.createFile(out.resolve("go"));

        assertResult(result.join()).succeeded().printed((32 << 20) + "\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {TUNNEL, BOUND})
    void aServerMaySpeakFirstAndAStepsLastWordsAreDelivered(String name) {
        String script = """
                import socket, sys
                with socket.create_connection(sys.argv[1].split(':')) as half:
                    print(half.recv(9).decode(), end='')
                    half.sendall(b'and you'); half.shutdown(socket.SHUT_WR)
                    print(half.makefile().read())
                """;
        Result result = origin.step(
                        instance,
                        "python3 -c \"$1\" $2; printf 'GET /hello?last HTTP/1.0\\r\\n\\r\\n' > /dev/tcp/${3/://}",
                        script,
                        origin.raw(name),
                        origin.plain(name))
                .send();

        assertResult(result).succeeded().printed("ready\nand you\n");
        List<JsonNode> seen = new ArrayList<>();
        Waits.await("the last words")
                .until(() -> seen.addAll(origin.takeSeen()) && seen.toString().contains("/hello?last"));
    }

    @Test
    void aWebSocketThatIsNotReadHoldsTheServerBack(Scenario scenario) throws IOException {
        Path out = scenario.folder("out", Owner.SHARED, "2770");
        String script = """
                require('https').get(`https://${process.argv[1]}/flood`, {headers: {'x-api-key': '', connection: 'Upgrade', upgrade: 'websocket'}})
                    .on('upgrade', (response, socket, head) => require('fs').watch('.', function () {
                        let bytes = head.length;
                        socket.on('data', part => bytes += part.length).on('close', () => console.log(bytes));
                        this.close();
                    }));
                """;
        CompletableFuture<Result> result = origin.step(instance, "node -e \"$@\"", script, origin.tls(BOUND))
                .outputs(out)
                .start();

        awaitBackPressure();
        Files.createFile(out.resolve("go"));

        assertResult(result.join()).succeeded().printed((32 << 20) + 2 + "\n");
    }

    /** Each message ends as the key begins. One that is cut may have gone on to be the key. */
    @ParameterizedTest
    @CsvSource({"end, yes, yes", "end, a:sk-real, a:sk-real", "cut, yes, yes", "cut, a:sk-real, a:"})
    void aWebSocketsLastBytesArriveUnlessItIsCutInsideASecret(String ending, String message, String heard) {
        String script = """
                const [url, message] = process.argv.slice(1);
                require('https').get(url, {headers: {'x-api-key': message, connection: 'Upgrade', upgrade: 'websocket'}})
                    .on('upgrade', (response, socket, head) => {
                        const parts = [head];
                        socket.on('data', part => parts.push(part))
                            .on('close', () => console.log(String(Buffer.concat(parts).subarray(2))));
                    });
                """;
        String url = "https://" + origin.tls(BOUND) + "/" + ending;

        assertResult(origin.step(instance, "node -e \"$@\"", script, url, message)
                        .send())
                .succeeded()
                .printed(heard + "\n");
    }

    private void awaitBackPressure() {
        Path sent = origin.folder().resolve("megabytes");
        Waits.await("the download").until(() -> Files.exists(sent));
        Waits.await("back-pressure")
                .during(Duration.ofSeconds(2))
                .until(() -> Integer.parseInt("0" + Files.readString(sent)) < 28);
    }
}
