package dev.slotgate.e2e.denials;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slotgate.e2e.harness.Command;
import dev.slotgate.e2e.harness.Draft;
import dev.slotgate.events.Denial;
import dev.slotgate.events.Request;
import java.util.List;
import java.util.regex.Pattern;

/** Does what a denial's {@code fix} says, as a person would who knew nothing else. */
final class Fix {
    private static final Pattern RUN = Pattern.compile("on the host, run: (.+)$");
    private static final Pattern ADD = Pattern.compile("add (/\\S+) to (read|write)");
    private static final Pattern LIFT = Pattern.compile("take (/\\S+) out of (blocked|readOnly)");

    private Fix() {}

    /** Runs the fix's commands, and makes its changes to the request. */
    static Draft follow(Denial denial, Draft request) {
        String fix = denial.getFix();
        RUN.matcher(fix)
                .results()
                .forEach(run -> Command.of("sh", "-c", run.group(1)).run().orFail());
        ADD.matcher(fix).results().forEach(add -> grant(request, add.group(1), add.group(2)));
        LIFT.matcher(fix).results().forEach(lift -> request.with(fields -> lift(fields, lift.group(1), lift.group(2))));
        return request;
    }

    private static Draft grant(Draft request, String path, String field) {
        return field.equals("read") ? request.read(path) : request.write(path);
    }

    private static void lift(Request.Builder fields, String path, String field) {
        List<String> paths = field.equals("blocked") ? fields.getBlocked() : fields.getReadOnly();
        assertThat(paths.remove(path)).as("%s is in %s", path, field).isTrue();
    }
}
