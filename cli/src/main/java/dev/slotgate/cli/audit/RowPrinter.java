package dev.slotgate.cli.audit;

import com.fasterxml.jackson.databind.JsonNode;
import dev.slotgate.cli.ExitCode;
import java.io.PrintWriter;
import java.util.Iterator;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Prints rows as they come, for people or as JSON, and stops when nobody reads them any more. */
final class RowPrinter {
    @Spec(Spec.Target.MIXEE)
    CommandSpec spec = CommandSpec.create();

    @Option(names = "--json", description = "Print one JSON object a line.")
    boolean json;

    /** Returns the exit code. */
    int print(Stream<JsonNode> rows, BiConsumer<TrailPrinter, JsonNode> forPeople) {
        PrintWriter out = spec.commandLine().getOut();
        TrailPrinter printer = new TrailPrinter(out);
        for (Iterator<JsonNode> unread = rows.iterator(); unread.hasNext(); ) {
            JsonNode row = unread.next();
            if (json) {
                out.println(row);
            } else {
                forPeople.accept(printer, row);
            }
            if (out.checkError()) {
                return ExitCode.BROKEN_PIPE;
            }
        }
        return ExitCode.OK;
    }
}
