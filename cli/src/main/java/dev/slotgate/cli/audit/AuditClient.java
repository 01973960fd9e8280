package dev.slotgate.cli.audit;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.slotgate.cli.Fault;
import dev.slotgate.client.SlotgateHome;
import dev.slotgate.keys.ConsolePasses;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Calls audit-svc's API, and warns once if the store is behind its topic. HttpURLConnection is used because it starts
 * far sooner than the newer client.
 */
public final class AuditClient {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final String CURRENT_HEADER = "Slotgate-Current";
    private static final int PAGE = 1000;
    private static final int CONNECT_MILLIS = 10_000;
    private static final int ANSWER_MILLIS = 120_000;

    private final URI service;
    private final String token;
    private final PrintWriter err;
    private boolean warned;

    private record Answer(int status, boolean searched, JsonNode body) {}

    AuditClient(URI service, String token, PrintWriter err) {
        this.service = service;
        this.token = token;
        this.err = err;
    }

    /** A client of the audit-svc of the instance in this state folder. */
    public static AuditClient of(SlotgateHome home, PrintWriter err) {
        return at(URI.create(urlIn(home) + "/"), home.token(), err);
    }

    static AuditClient at(URI service, Path tokenFile, PrintWriter err) {
        return new AuditClient(service, tokenIn(tokenFile), err);
    }

    public static String tokenIn(Path tokenFile) {
        String token = line(tokenFile, "the token");
        if (!token.matches("\\p{Graph}+")) {
            throw new Fault(tokenFile + " does not hold a token");
        }
        return token;
    }

    /** A link that signs in to the console of the instance in this state folder. */
    public static String signInLink(SlotgateHome home) {
        return new ConsolePasses(tokenIn(home.token())).link(urlIn(home));
    }

    static String urlIn(SlotgateHome home) {
        return line(home.consoleUrl(), "where audit-svc listens");
    }

    /** A request's record, without noise; empty until the store has both its decision and its result. */
    public Optional<AuditRecord> finished(String id) {
        return trace(id, false).flatMap(AuditRecord::of);
    }

    /** Every match. A page is fetched only when the one before it has been used. */
    Stream<JsonNode> all(Search search) {
        return after(search, null);
    }

    /** A request's trail with all its denials; empty if the id is unknown. */
    Optional<JsonNode> trace(String id, boolean noise) {
        Answer answer = call("GET", new Search("trace").with("request", id).with("noise", noise), ANSWER_MILLIS);
        if (answer.status() == HttpURLConnection.HTTP_NOT_FOUND && answer.searched()) {
            return Optional.empty();
        }
        ObjectNode trace = document(answer, "denials");
        String next = trace.path("denialsNext").textValue();
        trace.remove("denialsNext");
        if (next != null) {
            after(new Search("denials").with("request", id).with("noise", noise), next)
                    .forEachOrdered(trace.withArrayProperty("denials")::add);
        }
        return Optional.of(trace);
    }

    /** Returns when the store is whole again, however long that takes. */
    void rebuild() {
        Answer answer = call("POST", new Search("rebuild"), 0);
        if (answer.status() == HttpURLConnection.HTTP_OK && answer.body().has("warning")) {
            err.println("slotgate: " + answer.body().path("warning").asText());
        } else if (answer.status() != HttpURLConnection.HTTP_NO_CONTENT) {
            throw fault(answer);
        }
    }

    private Stream<JsonNode> after(Search search, @Nullable String cursor) {
        return Stream.iterate(page(search, cursor), Objects::nonNull, page -> {
                    String next = page.path("next").textValue();
                    return next == null ? null : page(search, next);
                })
                .flatMap(page -> page.path("items").valueStream());
    }

    private JsonNode page(Search search, @Nullable String cursor) {
        return document(call("GET", search.with("limit", PAGE).with("cursor", cursor), ANSWER_MILLIS), "items");
    }

    private ObjectNode document(Answer answer, String list) {
        if (answer.status() == HttpURLConnection.HTTP_OK
                && answer.body() instanceof ObjectNode document
                && document.path(list).isArray()) {
            return document;
        }
        throw fault(answer);
    }

    private Fault fault(Answer answer) {
        if (answer.status() == HttpURLConnection.HTTP_UNAUTHORIZED) {
            return new Fault("audit-svc at " + service + " refused the token: name its file with --token-file");
        }
        return new Fault(answer.body()
                .path("error")
                .asText(service + " answered with status " + answer.status() + ", and not as audit-svc does"));
    }

    private Answer call(String method, Search search, int patienceMillis) {
        try {
            HttpURLConnection http = (HttpURLConnection)
                    service.resolve("api/" + search.target()).toURL().openConnection();
            http.setRequestMethod(method);
            http.setRequestProperty("Authorization", "Bearer " + token);
            http.setRequestProperty("Accept", "application/json");
            // A redirect could lead the token anywhere.
            http.setInstanceFollowRedirects(false);
            http.setConnectTimeout(CONNECT_MILLIS);
            http.setReadTimeout(patienceMillis);
            int status = http.getResponseCode();
            String current = http.getHeaderField(CURRENT_HEADER);
            if ("false".equals(current) && !warned) {
                warned = true;
                err.println("slotgate: the audit store has not caught up with its topic, so events may be missing");
            }
            boolean failed = status >= HttpURLConnection.HTTP_BAD_REQUEST;
            return new Answer(status, current != null, body(failed ? http.getErrorStream() : http.getInputStream()));
        } catch (IOException e) {
            throw new Fault("cannot reach audit-svc at " + service, e);
        }
    }

    private static String line(Path file, String what) {
        try {
            return Files.readString(file).strip();
        } catch (IOException e) {
            throw new Fault("cannot read " + what, e);
        }
    }

    private static JsonNode body(@Nullable InputStream stream) throws IOException {
        try (stream) {
            return stream == null ? MissingNode.getInstance() : JSON.readTree(stream);
        } catch (JsonProcessingException notJson) {
            return MissingNode.getInstance();
        }
    }
}
