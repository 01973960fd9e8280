package dev.slotgate.cli.audit;

import com.fasterxml.jackson.databind.JsonNode;
import dev.slotgate.cli.ResultPrinter;
import dev.slotgate.events.Approved;
import dev.slotgate.events.Decision;
import dev.slotgate.events.Denial;
import dev.slotgate.events.EnforcedGrant;
import dev.slotgate.events.ModeChange;
import dev.slotgate.events.Refused;
import dev.slotgate.events.Request;
import dev.slotgate.events.Result;
import dev.slotgate.events.Traffic;
import dev.slotgate.schemas.Digests;
import dev.slotgate.schemas.EventJson;
import dev.slotgate.schemas.Limit;
import dev.slotgate.schemas.RequestFacts;
import dev.slotgate.schemas.Shell;
import dev.slotgate.schemas.Text;
import java.io.PrintWriter;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The API's rows for people. Every line goes through {@link ResultPrinter}, which makes it safe for a terminal. */
final class TrailPrinter {
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ssXXX").withZone(ZoneId.systemDefault());
    private static final String COLUMNS = "%-20s  %-36s  %-10s  %-8s  %-11s  %s";
    private static final int COMMAND_CHARS = 60;

    private final ResultPrinter out;
    private boolean begun;

    TrailPrinter(PrintWriter out) {
        this.out = new ResultPrinter(out);
    }

    void denial(JsonNode row) {
        Denial denial = EventJson.read(Denial.class, row);
        gap();
        denial(denial);
        out.fact("request", denial.getRequestId());
        out.fact("who", who(denial.getUser(), denial.getAccount(), denial.getHost()));
        out.fact("labels", RequestFacts.pairs(denial.getLabels()));
        out.fact("time", TIME.format(denial.getTime()));
    }

    void request(JsonNode row) {
        if (!begun) {
            out.line(COLUMNS.formatted("TIME", "ID", "USER", "ACCOUNT", "STATUS", "WHAT"));
            begun = true;
        }
        String command = RequestFacts.words(
                row.path("command").valueStream().map(JsonNode::asText).toList());
        String labels = row.path("labels")
                .propertyStream()
                .map(label -> label.getKey() + "=" + label.getValue().asText())
                .collect(Collectors.joining(" "));
        out.line(COLUMNS.formatted(
                TIME.format(Instant.parse(row.path("time").asText())),
                row.path("id").asText(),
                row.path("user").asText("-"),
                row.path("account").asText("-"),
                row.path("status").asText(),
                spaced(
                        row.hasNonNull("code") ? "[" + row.path("code").asText() + "]" : null,
                        row.path("kind").textValue(),
                        Text.shorten(command, COMMAND_CHARS),
                        labels.isEmpty() ? null : "{" + labels + "}")));
    }

    void difference(JsonNode row) {
        out.line("%s  %s -> %s"
                .formatted(
                        row.path("id").asText(),
                        row.path("before").asText(),
                        row.path("after").asText()));
        out.fact("user", row.path("user").textValue());
        out.fact("why", row.path("message").textValue());
    }

    void trace(JsonNode trace) {
        gap();
        if (trace.hasNonNull("decision")) {
            Decision decision = EventJson.read(Decision.class, trace.path("decision"));
            asked(decision, trace.path("stdinBytes").asLong());
            out.fact("sender", trace.path("sender").textValue());
            decided(decision);
        } else {
            out.line("Request " + trace.path("id").asText() + ": no decision is on record");
        }
        if (section("Grants as enforced", trace.path("grants"))) {
            EventJson.readAll(EnforcedGrant.class, trace.path("grants"))
                    .forEach(grant -> out.fact(grant.getAccess(), grant.getPath()));
        }
        if (section("Mode changes", trace.path("changes"))) {
            EventJson.readAll(ModeChange.class, trace.path("changes")).forEach(this::change);
        }
        for (Denial denial : EventJson.readAll(Denial.class, trace.path("denials"))) {
            gap();
            denial(denial);
        }
        if (section("Looked for, and not there", trace.path("notFound"))) {
            trace.path("notFound").forEach(path -> out.line("  " + path.asText()));
        }
        if (section("Connections", trace.path("connections"))) {
            EventJson.readAll(Traffic.class, trace.path("connections"))
                    .forEach(each -> out.line("  %s  %d, with %d bytes sent and %d received"
                            .formatted(
                                    each.getDestination(),
                                    each.getCount(),
                                    each.getBytesSent(),
                                    each.getBytesReceived())));
        }
        if (section("Commands within it", trace.path("commands"))) {
            if (trace.path("hasEarlierCommands").asBoolean()) {
                out.line("For the earlier ones, run: slotgate audit requests --within="
                        + Shell.quote(trace.path("id").asText()));
            }
            trace.path("commands").forEach(this::request);
        }
        if (section("Terminal reached", trace.path("attachments"))) {
            trace.path("attachments").forEach(this::attachment);
        }
        if (trace.hasNonNull("result")) {
            result(EventJson.read(Result.class, trace.path("result")));
        } else if (trace.hasNonNull("decision")) {
            gap();
            out.line("No result yet");
        }
    }

    private void denial(Denial denial) {
        out.denial(denial);
        out.fact("call", spaced(denial.getOperation(), denial.getErrno(), denial.getNoise() ? "(noise)" : null));
    }

    private void asked(Decision decision, long stdinBytes) {
        Request request = decision.getRequest();
        out.line("Request %s: %s at %s"
                .formatted(request.getId(), request.getKind(), TIME.format(decision.getRequestedAt())));
        RequestFacts.of(request, stdinBytes).forEach(fact -> out.fact(fact.name(), fact.value()));
    }

    private void decided(Decision decision) {
        gap();
        if (decision.getVerdict() instanceof Approved approved) {
            out.line("Approved: "
                    + who(approved.getOwner(), approved.getAccount().getName(), decision.getHost()));
            out.fact("limits", Limit.spell(approved.getPolicyLimits()));
        } else {
            out.line("Refused: " + ((Refused) decision.getVerdict()).getDenial().getCode());
        }
        String policy = decision.getPolicyHash();
        out.fact("policy", policy == null ? null : Digests.abbreviate(policy));
    }

    private void change(ModeChange change) {
        String before = Objects.requireNonNullElse(change.getBefore(), "new");
        out.line("  %4s -> %s  %s".formatted(before, change.getAfter(), change.getPath()));
    }

    private void attachment(JsonNode attachment) {
        out.fact(
                attachment.path("action").asText(),
                "by " + attachment.path("peer").asText() + " at "
                        + TIME.format(Instant.parse(attachment.path("time").asText())));
    }

    private void result(Result result) {
        gap();
        out.line("Result: " + result.getStatus() + " at " + TIME.format(result.getTime()));
        out.fact("why", spaced(result.getCode(), result.getMessage()));
        out.fact("exit", Objects.toString(result.getExitCode(), null));
        out.fact("usage", result.getUsage() == null ? null : Text.of(result.getUsage()));
        result.getNotices().forEach(notice -> out.fact("notice", spaced(notice.getCode(), notice.getMessage())));
        result.getOutputs().forEach(file -> out.fact("output", file.getName() + ", " + file.getBytes() + " bytes"));
        out.fact(
                "artifact",
                result.getArtifact() == null ? null : result.getArtifact().getPath());
        out.fact("trace", result.getTrace());
        if (result.getDenialsDropped() > 0) {
            out.fact("dropped", result.getDenialsDropped() + " denied calls were counted but not recorded");
        }
        result.getStderr().lines().forEach(line -> out.fact("stderr", line));
        if (result.getStdoutBytes() + result.getStderrBytes() > 0) {
            out.fact(
                    "printed",
                    "%d bytes on stdout and %d on stderr; to see them, run: slotgate logs %s%s"
                            .formatted(
                                    result.getStdoutBytes(),
                                    result.getStderrBytes(),
                                    result.getId().startsWith("-") ? "-- " : "",
                                    Shell.quote(result.getId())));
        }
    }

    private boolean section(String title, JsonNode items) {
        if (!items.isEmpty()) {
            gap();
            out.line(title);
        }
        return !items.isEmpty();
    }

    private void gap() {
        if (begun) {
            out.line("");
        }
        begun = true;
    }

    private static String who(@Nullable String user, @Nullable String account, @Nullable String host) {
        return spaced(user, account == null ? null : "as " + account, host == null ? null : "on " + host);
    }

    private static String spaced(@Nullable String... parts) {
        return Stream.of(parts).filter(part -> part != null && !part.isEmpty()).collect(Collectors.joining(" "));
    }
}
