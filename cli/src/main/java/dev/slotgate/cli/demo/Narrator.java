package dev.slotgate.cli.demo;

import dev.slotgate.cli.ResultPrinter;
import dev.slotgate.cli.audit.AuditClient;
import dev.slotgate.cli.audit.AuditRecord;
import dev.slotgate.cli.demo.IncidentVerdict.Check;
import dev.slotgate.cli.demo.IncidentVerdict.Outcome;
import dev.slotgate.client.SlotgateHome;
import dev.slotgate.events.Approved;
import dev.slotgate.events.Artifact;
import dev.slotgate.events.Request;
import dev.slotgate.events.Result;
import dev.slotgate.schemas.EventModule;
import dev.slotgate.schemas.Shell;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import picocli.CommandLine.Help.Ansi;

/** Tells the demo in two columns, a label and a text, with the site's folder left out of paths. */
final class Narrator {
    private static final int TEXT_WIDTH = 88;
    private static final String CHECKED = "checked";
    private static final Pattern NESTED_LABEL = Pattern.compile(" +\\S+ +");
    private static final Set<String> SHOWN_APART = Set.of("kind", "id", "command");

    private final PrintWriter out;
    private final ResultPrinter printer;
    private final Site site;
    private String lastLabel = "";

    Narrator(PrintWriter out, Site site) {
        this.out = out;
        this.printer = new ResultPrinter(out);
        this.site = site;
    }

    void opening() {
        printer.line("Six things that go wrong on agent platforms, played through a real broker and sandbox.");
        printer.line("Starting a throwaway instance in " + site.root() + " ...");
    }

    void incident(int number, Incident incident) {
        headline("bold", number + ". " + incident.title());
        say("incident", incident.history());
    }

    void request(Request request) {
        String fields = EventModule.fieldsSet(request).stream()
                .filter(field -> !SHOWN_APART.contains(field.name()))
                .sorted(Comparator.comparingInt(Schema.Field::pos))
                .map(field -> field.name() + "=" + spelling(request.get(field.pos())))
                .collect(Collectors.joining(" "));
        if (lastLabel.equals(CHECKED)) {
            out.println();
        }
        say("request", request.getKind() + " " + fields);
        List<String> command = request.getCommand();
        if (!command.isEmpty()) {
            say("request", "$ " + String.join(" ", command.subList(command.indexOf("-c") + 1, command.size())));
        }
    }

    void outcome(Result result) {
        Artifact image = result.getArtifact();
        say(
                "outcome",
                Stream.of(
                                result.getStatus() + (result.getCode() == null ? "" : " " + result.getCode()),
                                result.getExitCode() == null ? null : "exit " + result.getExitCode(),
                                result.getScope() == null
                                        ? null
                                        : "staging in " + result.getScope().getStagingDir(),
                                image == null
                                        ? null
                                        : "a %d x %d %s"
                                                .formatted(image.getWidth(), image.getHeight(), image.getFormat()))
                        .filter(Objects::nonNull)
                        .collect(Collectors.joining(", ")));
        result.getStdout().lines().forEach(line -> say("outcome", "> " + line));
    }

    void audit(AuditRecord record) {
        String grants = record.grants().stream()
                .filter(grant -> !grant.getPath().startsWith(site.root() + "/slots/"))
                .map(grant -> ", " + grant.getAccess() + " " + grant.getPath())
                .collect(Collectors.joining());
        String verdict = record.decision().getVerdict() instanceof Approved approved
                ? "approved for " + approved.getOwner() + " as "
                        + approved.getAccount().getName()
                : "refused by admission";
        say("audit", verdict + grants);
        quote("audit", nested -> {
            nested.changes(record.result());
            record.denials().forEach(nested::denial);
        });
    }

    void check(Check check) {
        say(check.holds() ? CHECKED : "WRONG", (check.holds() ? "✓ " : "✗ ") + check.claim());
    }

    /** All that a result has to say, for when an outcome was wrong. */
    void details(Result result) {
        quote("details", nested -> nested.explain(result));
        result.getStderr().lines().forEach(line -> say("details", "> " + line));
    }

    void closing(List<IncidentVerdict> verdicts) {
        long wrong = IncidentVerdict.count(verdicts, Outcome.WRONG);
        long right = IncidentVerdict.count(verdicts, Outcome.RIGHT);
        if (wrong > 0) {
            headline("bold,red", "%d of %d incidents had the wrong outcome.".formatted(wrong, verdicts.size()));
        } else {
            headline("bold,green", "%d of %d incidents ended as they should.".formatted(right, verdicts.size()));
        }
        String skipped = verdicts.stream()
                .filter(verdict -> verdict.outcome() == Outcome.NEEDS_ROOT)
                .map(IncidentVerdict::incident)
                .collect(Collectors.joining(" and "));
        if (!skipped.isEmpty()) {
            printer.line(skipped + " need root: sudo ./slotgate demo");
        }
    }

    void invitation(SlotgateHome home) {
        String folder = Shell.quote(home.folder().toString());
        headline("bold", "The instance runs until Ctrl-C. Browse the incidents in its console:");
        printer.line("  " + AuditClient.signInLink(home));
        headline("bold", "Or, in another shell" + (site.hasRoot() ? " as root:" : ":"));
        printer.line("  export " + SlotgateHome.VARIABLE + "=" + folder);
        printer.line("  ./slotgate audit requests");
        printer.line("  ./slotgate audit denials");
        printer.line("  ./slotgate audit trace " + SilentDenial.ID);
        printer.line("  ./slotgate run --user " + site.user() + " -- id");
    }

    /** A label is printed once for all the lines in a row that share it. */
    void say(String label, String text) {
        String brief = text.replace(site.workspace() + "/", "").replace(site.root() + "/", "");
        for (String line : wrap(brief)) {
            printer.fact(label.equals(lastLabel) ? "" : label, line);
            lastLabel = label;
        }
    }

    private void quote(String label, Consumer<ResultPrinter> writer) {
        StringWriter text = new StringWriter();
        writer.accept(new ResultPrinter(new PrintWriter(text)));
        text.toString().lines().forEach(line -> say(label, line));
    }

    private void headline(String style, String text) {
        out.println();
        out.println(Ansi.AUTO.string("@|" + style + " " + text + "|@"));
        lastLabel = "";
    }

    /** Breaks at spaces only, so that a path stays whole. The text of a nested label keeps its column. */
    private static List<String> wrap(String text) {
        Matcher nested = NESTED_LABEL.matcher(text);
        String indent = " ".repeat(nested.lookingAt() ? nested.end() : 0);
        List<String> lines = new ArrayList<>();
        String rest = text;
        while (rest.length() > TEXT_WIDTH && rest.lastIndexOf(' ', TEXT_WIDTH) > indent.length()) {
            int space = rest.lastIndexOf(' ', TEXT_WIDTH);
            lines.add(rest.substring(0, space));
            rest = indent + rest.substring(space + 1);
        }
        lines.add(rest);
        return lines;
    }

    private static String spelling(Object value) {
        return value instanceof List<?> list
                ? list.stream().map(Object::toString).collect(Collectors.joining(","))
                : value.toString();
    }
}
