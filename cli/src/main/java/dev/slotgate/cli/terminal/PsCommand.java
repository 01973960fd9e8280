package dev.slotgate.cli.terminal;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.slotgate.cli.ExitCode;
import dev.slotgate.schemas.Text;
import dev.slotgate.terminal.Message;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "ps",
        description = "List the launches that are running on this host, each with the commands within it.%n",
        footer = {"%nExample:", "  slotgate ps --json | jq -r .id"})
public final class PsCommand implements Callable<Integer> {
    private static final List<String> HEADINGS = List.of("ID", "USER", "ACCOUNT", "STARTED", "TERMINAL", "COMMAND");

    @Spec
    CommandSpec spec = CommandSpec.create();

    @Option(names = "--json", description = "Print one JSON object a line.")
    boolean json;

    @Override
    public Integer call() throws IOException {
        List<Message.Running> launches =
                eachWithItsCommands(LocalLauncher.locate().launches());
        PrintWriter out = spec.commandLine().getOut();
        if (json) {
            for (Message.Running launch : launches) {
                out.println(asJson(launch));
            }
        } else if (!launches.isEmpty()) {
            printTable(out, launches);
        }
        return ExitCode.OK;
    }

    private static List<Message.Running> eachWithItsCommands(List<Message.Running> oldestFirst) {
        Map<String, List<Message.Running>> families = new LinkedHashMap<>();
        oldestFirst.forEach(each -> families.computeIfAbsent(
                        Objects.requireNonNullElse(each.within(), each.id()), id -> new ArrayList<>())
                .add(each));
        return families.values().stream().flatMap(List::stream).toList();
    }

    private static String asJson(Message.Running launch) throws IOException {
        StringWriter text = new StringWriter();
        try (JsonGenerator row = new JsonFactory().createGenerator(text)) {
            row.writeStartObject();
            row.writeStringField("id", launch.id());
            row.writeStringField("user", launch.user());
            row.writeStringField("account", launch.account());
            row.writeFieldName("command");
            row.writeArray(
                    launch.command().toArray(String[]::new), 0, launch.command().size());
            row.writeStringField("started", launch.started().toString());
            row.writeBooleanField("terminal", launch.terminal());
            row.writeStringField("within", launch.within());
            row.writeObjectFieldStart("labels");
            for (Map.Entry<String, String> label : launch.labels().entrySet()) {
                row.writeStringField(label.getKey(), label.getValue());
            }
            row.writeEndObject();
            row.writeEndObject();
        }
        return text.toString();
    }

    private static void printTable(PrintWriter out, List<Message.Running> launches) {
        List<List<String>> rows = new ArrayList<>(List.of(HEADINGS));
        launches.forEach(launch -> rows.add(List.of(
                (launch.within() == null ? "" : "  + ") + launch.id(),
                Objects.requireNonNullElse(launch.user(), "-"),
                launch.account(),
                launch.started().truncatedTo(ChronoUnit.SECONDS).toString(),
                launch.terminal() ? "yes" : "no",
                String.join(" ", launch.command()))));
        StringBuilder format = new StringBuilder();
        for (int column = 0; column < HEADINGS.size() - 1; column++) {
            int width = 0;
            for (List<String> row : rows) {
                width = Math.max(width, row.get(column).length());
            }
            format.append("%-").append(width + 2).append('s');
        }
        rows.forEach(row -> out.println(Text.printable((format + "%s").formatted(row.toArray()))));
    }
}
