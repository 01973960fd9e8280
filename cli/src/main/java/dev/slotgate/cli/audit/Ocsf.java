package dev.slotgate.cli.audit;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.slotgate.events.Attached;
import dev.slotgate.events.AuditEvent;
import dev.slotgate.events.Decided;
import dev.slotgate.events.Decision;
import dev.slotgate.events.Denial;
import dev.slotgate.events.Enforced;
import dev.slotgate.events.Finished;
import dev.slotgate.events.Refused;
import dev.slotgate.events.Request;
import dev.slotgate.events.Result;
import dev.slotgate.events.Stage;
import dev.slotgate.events.Status;
import dev.slotgate.events.Usage;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.RequestFacts;
import dev.slotgate.schemas.Subject;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** An audit event as events of the Open Cybersecurity Schema Framework: one for each fact, and one for each denial. */
final class Ocsf {
    private static final String VERSION = "1.4.0";
    private static final Pattern HOST_AND_PORT = Pattern.compile("\\[?(.*?)]?:([0-9]{1,5})");
    private static final int OTHER = 99;
    private static final int INFORMATIONAL = 1;
    private static final int LOW = 2;
    private static final int MEDIUM = 3;

    private enum EventClass {
        FILE(1001, "File System Activity", "System Activity"),
        PROCESS(1007, "Process Activity", "System Activity"),
        NETWORK(4001, "Network Activity", "Network Activity"),
        API(6003, "API Activity", "Application Activity");

        final int uid;
        final String caption;
        final String category;

        EventClass(int uid, String caption, String category) {
            this.uid = uid;
            this.caption = caption;
            this.category = category;
        }
    }

    private record Activity(EventClass of, int id, String caption) {}

    private final AuditEvent source;

    private Ocsf(AuditEvent source) {
        this.source = source;
    }

    static List<ObjectNode> of(AuditEvent source) {
        Ocsf ocsf = new Ocsf(source);
        List<ObjectNode> events = new ArrayList<>();
        Optional.ofNullable(source.getDecided()).map(ocsf::decided).ifPresent(events::add);
        Optional.ofNullable(source.getEnforced()).map(ocsf::enforced).ifPresent(events::add);
        Optional.ofNullable(source.getAttached()).map(ocsf::attached).ifPresent(events::add);
        // A refusal's denial is told with its decision.
        if (source.getDecided() == null) {
            source.getDenials().stream().map(ocsf::denied).forEach(events::add);
        }
        Optional.ofNullable(source.getFinished())
                .map(Finished::getOutcome)
                .map(ocsf::finished)
                .ifPresent(events::add);
        return events;
    }

    private ObjectNode decided(Decided decided) {
        Decision decision = decided.getDecision();
        Request request = decision.getRequest();
        ObjectNode event = api(new Activity(EventClass.API, 1, "Create"), request.getKind());
        if (decision.getVerdict() instanceof Refused refused) {
            describe(event, refused.getDenial());
        } else {
            Subject subject = Subject.of(decision);
            about(event, subject.host(), subject.user(), subject.account(), subject.labels());
            succeeded(event, true).put("message", request.getKind() + " approved");
        }
        put(event, "/src_endpoint", "name", decided.getSender());
        put(
                event,
                "/unmapped",
                "command",
                request.getCommand().isEmpty() ? null : RequestFacts.words(request.getCommand()));
        put(event, "/unmapped", "within", request.getWithin());
        put(event, "/unmapped", "policy_hash", decision.getPolicyHash());
        return event;
    }

    private ObjectNode enforced(Enforced enforced) {
        ObjectNode event = succeeded(api(new Activity(EventClass.API, 3, "Update"), "enforce"), true)
                .put("message", "grants enforced");
        enforced.getGrants()
                .forEach(grant -> event.withArray("/resources")
                        .addObject()
                        .put("name", grant.getPath())
                        .put("type", grant.getAccess()));
        return event;
    }

    private ObjectNode attached(Attached attached) {
        boolean reads = attached.getAction().equals("capture");
        ObjectNode event =
                api(new Activity(EventClass.API, reads ? 2 : 3, reads ? "Read" : "Update"), attached.getAction());
        put(event, "/actor/user", "name", attached.getPeer());
        return succeeded(event, true).put("message", "terminal reached");
    }

    private ObjectNode finished(Result result) {
        Usage usage = result.getUsage();
        ObjectNode event = usage != null
                ? begin(new Activity(EventClass.PROCESS, 2, "Terminate"))
                : api(new Activity(EventClass.API, OTHER, "Finish"), requireNonNullElse(result.getKind(), "unknown"));
        about(event, result.getHost(), result.getUser(), result.getAccount(), result.getLabels());
        succeeded(event, result.getStatus() == Status.SUCCEEDED)
                .put(
                        "status_code",
                        requireNonNullElse(result.getCode(), result.getStatus().name()))
                .put("message", requireNonNullElse(result.getMessage(), "finished"));
        if (result.getStatus() == Status.REFUSED) {
            deny(event);
        }
        if (usage != null) {
            event.put("duration", usage.getWallMillis());
            put(event, "/process", "uid", source.getRequestId());
        }
        return usage != null && result.getExitCode() != null ? event.put("exit_code", result.getExitCode()) : event;
    }

    private ObjectNode denied(Denial denial) {
        String path = denial.getResolvedPath();
        String destination = denial.getDestination();
        ObjectNode event;
        if (denial.getStage() == Stage.RUNTIME && destination != null) {
            event = begin(new Activity(EventClass.NETWORK, 5, "Refuse"));
            Matcher parts = HOST_AND_PORT.matcher(destination);
            String host = parts.matches() ? parts.group(1) : destination;
            put(
                    event,
                    "/dst_endpoint",
                    host.matches("[0-9]+([.][0-9]+){3}|[0-9a-f.]*:[0-9a-f.:]*") ? "ip" : "name",
                    host);
            put(event, "/src_endpoint", "name", denial.getHost());
            if (parts.matches()) {
                event.withObject("/dst_endpoint").put("port", Integer.parseInt(parts.group(2)));
            }
        } else if (denial.getStage() == Stage.RUNTIME && path != null) {
            event = begin(onFile(requireNonNullElse(denial.getOperation(), "access")));
            event.putObject("file")
                    .put("path", path)
                    .put("name", path.equals("/") ? path : path.substring(path.lastIndexOf('/') + 1))
                    .put("type_id", 0);
        } else {
            event = api(
                    new Activity(EventClass.API, OTHER, "Deny"), requireNonNullElse(denial.getOperation(), "request"));
        }
        // A later report of the same denial has the same uid, and a higher count.
        put(event, "/metadata", "uid", denial.getId());
        return describe(event, denial)
                .put("time", denial.getTime().toEpochMilli())
                .put("count", denial.getCount());
    }

    private static Activity onFile(String operation) {
        return switch (operation) {
            case "create", "mkdir", "link", "symlink" -> new Activity(EventClass.FILE, 1, "Create");
            case "read", "list" -> new Activity(EventClass.FILE, 2, "Read");
            case "write" -> new Activity(EventClass.FILE, 3, "Update");
            case "remove" -> new Activity(EventClass.FILE, 4, "Delete");
            case "rename" -> new Activity(EventClass.FILE, 5, "Rename");
            case "utime", "xattr" -> new Activity(EventClass.FILE, 6, "Set Attributes");
            case "chmod", "chown" -> new Activity(EventClass.FILE, 7, "Set Security");
            case "stat", "access", "readlink" -> new Activity(EventClass.FILE, 8, "Get Attributes");
            default -> new Activity(EventClass.FILE, OTHER, operation);
        };
    }

    private static ObjectNode describe(ObjectNode event, Denial denial) {
        boolean onlyClaimed = denial.getCode().equals(Code.TOKEN_NOT_ALLOWED.name());
        about(event, denial.getHost(), onlyClaimed ? null : denial.getUser(), denial.getAccount(), denial.getLabels());
        put(event, "/unmapped", "claimed_user", onlyClaimed ? denial.getUser() : null);
        severity(event, denial.getNoise() || denial.getExpected() ? INFORMATIONAL : MEDIUM);
        put(event, "/unmapped", "fix", denial.getFix());
        put(event, "/unmapped", "program", denial.getProgram());
        put(event, "/unmapped", "errno", denial.getErrno());
        put(event, "/unmapped", "path", event.has("file") ? null : denial.getResolvedPath());
        return deny(event)
                .put("status_id", 2)
                .put("status", "Failure")
                .put("status_code", denial.getCode())
                .put("message", denial.getMessage());
    }

    private static ObjectNode deny(ObjectNode event) {
        return event.put("action_id", 2)
                .put("action", "Denied")
                .put("disposition_id", 2)
                .put("disposition", "Blocked");
    }

    private static ObjectNode succeeded(ObjectNode event, boolean success) {
        severity(event, success ? INFORMATIONAL : LOW);
        return event.put("status_id", success ? 1 : 2)
                .put("status", success ? "Success" : "Failure")
                .put("action_id", 1)
                .put("action", "Allowed");
    }

    private static void severity(ObjectNode event, int id) {
        event.put("severity_id", id)
                .put("severity", List.of("Informational", "Low", "Medium").get(id - 1));
    }

    private static void about(
            ObjectNode event,
            @Nullable String host,
            @Nullable String user,
            @Nullable String account,
            Map<String, String> labels) {
        event.putObject("device").put("type_id", 0).put("name", requireNonNullElse(host, "unrouted"));
        put(event, "/actor/user", "name", user);
        put(event, "/unmapped", "account", account);
        new TreeMap<>(labels)
                .forEach((name, value) -> event.withArray("/metadata/labels").add(name + "=" + value));
    }

    private ObjectNode api(Activity activity, String operation) {
        ObjectNode event = begin(activity);
        put(event, "/api", "operation", operation);
        put(event, "/api/request", "uid", source.getRequestId());
        put(event, "/src_endpoint", "svc_name", "slotgate");
        return event;
    }

    private ObjectNode begin(Activity activity) {
        EventClass of = activity.of();
        ObjectNode event = JsonNodeFactory.instance
                .objectNode()
                .put("time", source.getTime().toEpochMilli())
                .put("category_uid", of.uid / 1000)
                .put("category_name", of.category)
                .put("class_uid", of.uid)
                .put("class_name", of.caption)
                .put("activity_id", activity.id())
                .put("activity_name", activity.caption())
                .put("type_uid", of.uid * 100 + activity.id());
        ObjectNode metadata = event.putObject("metadata")
                .put("version", VERSION)
                .put("uid", source.getId())
                .put("correlation_uid", source.getRequestId());
        metadata.putObject("product").put("name", "Slotgate").put("vendor_name", "Slotgate");
        metadata.putArray("profiles").add("host").add("security_control");
        put(event, "/actor", "app_name", "slotgate");
        return event;
    }

    private static void put(ObjectNode event, String object, String name, @Nullable String value) {
        if (value != null) {
            event.withObject(object).put(name, value);
        }
    }
}
