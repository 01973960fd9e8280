package dev.slotgate.e2e.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slotgate.client.SlotgateHome;
import dev.slotgate.e2e.harness.Draft;
import dev.slotgate.e2e.harness.Exited;
import dev.slotgate.e2e.harness.Http;
import dev.slotgate.e2e.harness.Instance;
import dev.slotgate.events.Result;
import dev.slotgate.keys.GatewayToken;
import dev.slotgate.schemas.EventJson;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;

/** An orchestrator that has only HTTP and a token. */
public record HttpCaller(URI gateway, String token) {
    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    /** Adds a token for these users, or for any, and returns once it works. */
    public static HttpCaller add(URI gateway, Path tokens, String name, String... users) throws IOException {
        return new HttpCaller(gateway, GatewayToken.create(tokens, name, List.of(users)));
    }

    public static HttpCaller add(Instance instance, String name, String... users) throws IOException {
        return add(
                instance.signInLink().resolve("/"),
                new SlotgateHome(instance.site().home()).gatewayTokens(),
                name,
                users);
    }

    public HttpResponse<String> post(String query, String body) {
        return Http.send(request(query, body));
    }

    public HttpResponse<String> post(String query, Draft draft) {
        return post(query, EventJson.of(draft.build()));
    }

    public Result send(Draft draft) {
        HttpResponse<String> response = post("", draft);
        assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
        return EventJson.read(
                Result.class, new Exited(0, response.body(), "").jsonLines().get(0));
    }

    /** Returns once the answer has begun. Nothing is read until the caller reads. */
    public HttpResponse<InputStream> stream(Draft draft) throws IOException, InterruptedException {
        return CLIENT.send(
                request("", EventJson.of(draft.build()))
                        .header("Accept", "text/event-stream")
                        .build(),
                HttpResponse.BodyHandlers.ofInputStream());
    }

    public static String rest(HttpResponse<InputStream> stream) throws IOException {
        try (InputStream in = stream.body()) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }

    private HttpRequest.Builder request(String query, String body) {
        return HttpRequest.newBuilder(gateway.resolve("/v1/requests" + query))
                .header("Authorization", "Bearer " + token)
                .POST(HttpRequest.BodyPublishers.ofString(body));
    }
}
