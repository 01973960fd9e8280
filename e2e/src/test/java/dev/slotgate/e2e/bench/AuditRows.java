package dev.slotgate.e2e.bench;

import static dev.slotgate.e2e.bench.Table.millis;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slotgate.e2e.harness.Http;
import dev.slotgate.e2e.harness.Instance;
import dev.slotgate.e2e.harness.Site;
import dev.slotgate.e2e.harness.Waits;
import dev.slotgate.events.Denial;
import dev.slotgate.events.Stage;
import dev.slotgate.schemas.Codec;
import dev.slotgate.schemas.Topic;
import dev.slotgate.service.records.AuditEvents;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Two instances side by side, one with ten times the other's trail. Each event is one denial, and ten make a request. */
final class AuditRows {
    private static final int SMALL = 100_000;
    private static final int LARGE = 1_000_000;
    private static final int USERS = 100;
    private static final int HOSTS = 37;
    private static final int WORKFLOWS = 200;
    private static final List<String> CODES = List.of("NO_GRANT", "UNIX_PERMISSIONS", "BLOCKED", "PRIVATE_MOUNT");
    private static final Duration LONGEST = Duration.ofMinutes(20);

    private final Instance instance;
    private final String token;
    private final int events;
    private final Random random = new Random(1);

    private AuditRows(Instance instance, int events) throws IOException {
        this.instance = instance;
        this.token = Files.readString(instance.site().home().resolve("token")).strip();
        this.events = events;
    }

    static void measure() throws Exception {
        try (Site smallSite = new Site();
                Site largeSite = new Site();
                Instance smallInstance = Instance.start(smallSite);
                Instance largeInstance = Instance.start(largeSite)) {
            AuditRows small = new AuditRows(smallInstance, SMALL).fill();
            AuditRows large = new AuditRows(largeInstance, LARGE).fill();
            for (String filter : List.of(
                    "request", "user", "code", "path", "label", "host", "user, host and code", "label and code")) {
                String measure = "Audit search by " + filter + ", 1,000,000 denials against 100,000";
                Table.compare(
                        measure, " ms", 300, millis(() -> large.search(filter)), millis(() -> small.search(filter)));
            }
            Table.compare(
                    "Audit rebuild, 1,000,000 events against 100,000",
                    " ms",
                    3,
                    millis(large::rebuild),
                    millis(small::rebuild));
            Table.single(
                    "Peak resident memory",
                    " MB",
                    Footprint.of(largeInstance).peakMb(),
                    Footprint.of(smallInstance).peakMb());
        }
    }

    private AuditRows fill() {
        Instant start = Instant.now().minusSeconds(events);
        try (Producer<String, byte[]> producer = instance.topics()
                .bus()
                .withDefaults(Map.of("batch.size", 256 << 10))
                .producer()) {
            for (int i = 0; i < events; i++) {
                Denial denial = denial(i, start.plusSeconds(i));
                var unused = producer.send(new ProducerRecord<>(
                        Topic.AUDIT.name(), denial.getRequestId(), Codec.encode(AuditEvents.denied(denial))));
            }
        }
        Waits.await("the store")
                .atMost(LONGEST)
                .until(() ->
                        get("limit=1").headers().allValues("Slotgate-Current").contains("true"));
        return this;
    }

    private Denial denial(int number, Instant time) {
        int request = number / 10;
        String name = "file-" + Integer.toHexString(random.nextInt());
        String path = workflow(request % WORKFLOWS) + "run-" + request + "/" + name;
        return Denial.newBuilder()
                .setId(UUID.randomUUID().toString())
                .setRequestId(requestId(request))
                .setTime(time)
                .setHost("host" + request % HOSTS)
                .setLabels(Map.of("workflow", "flow-" + request % WORKFLOWS, "run", "run-" + request / 10))
                .setUser("user" + request % USERS)
                .setStage(Stage.RUNTIME)
                .setCode(CODES.get(random.nextInt(CODES.size())))
                .setMessage("slot08 cannot read " + name + ": no grant covers " + path)
                .setFix("add " + path + " to read")
                .setPath(name)
                .setResolvedPath(path)
                .setOperation("read")
                .setErrno("EACCES")
                .setProgram("/usr/bin/python3")
                .build();
    }

    private void search(String filter) {
        int request = random.nextInt(events / 10);
        String user = "user=user" + request % USERS;
        String host = "host=host" + request % HOSTS;
        String code = "code=" + CODES.get(random.nextInt(CODES.size()));
        String query = switch (filter) {
            case "request" -> "request=" + requestId(request);
            case "user" -> user;
            case "code" -> code;
            case "host" -> host;
            case "label" -> "label=run%3Drun-" + request / 10;
            case "user, host and code" -> String.join("&", user, host, code, "limit=5");
            case "label and code" -> "label=workflow%3Dflow-" + request % WORKFLOWS + "&" + code;
            default -> "path=" + workflow(request % WORKFLOWS);
        };
        HttpResponse<String> page = get(query);
        if (page.statusCode() != 200
                || (!query.contains("limit") && !page.body().contains("requestId"))) {
            throw new IllegalStateException("the search " + query + " gave " + page.body());
        }
    }

    private void rebuild() throws IOException, InterruptedException {
        HttpRequest rebuild = HttpRequest.newBuilder(api("rebuild"))
                .header("Authorization", "Bearer " + token)
                .POST(HttpRequest.BodyPublishers.noBody())
                .timeout(LONGEST)
                .build();
        HttpResponse<String> answer = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .build()
                .send(rebuild, HttpResponse.BodyHandlers.ofString());
        if (answer.statusCode() != 204) {
            throw new IOException("the rebuild failed: " + answer.body());
        }
    }

    private HttpResponse<String> get(String query) {
        return Http.get(api("denials?" + query), token);
    }

    private URI api(String route) {
        return instance.signInLink().resolve("/api/" + route);
    }

    private static String requestId(int number) {
        return UUID.nameUUIDFromBytes(Integer.toString(number).getBytes(UTF_8)).toString();
    }

    private static String workflow(int number) {
        return "/srv/agents/workspace/Workflow/flow-" + number + "/";
    }
}
