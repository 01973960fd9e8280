package dev.slotgate.cli.clients;

import dev.slotgate.cli.ExitCode;
import dev.slotgate.schemas.Codec;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.apache.avro.JsonSchemaFormatter;
import org.apache.avro.Schema;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "schema",
        description = "Print an event's Avro schema, with every field's documentation.%n",
        footer = {"%nExample:", "  slotgate schema Request > Request.avsc"})
public final class SchemaCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec = CommandSpec.create();

    @Parameters(
            paramLabel = "EVENT",
            description =
                    "Request, Result, OutputEvent, ArtifactEvent, AuditEvent, Heartbeat, Decision or SignedDecision.")
    String event = "";

    @Option(names = "--fingerprint", description = "Print only its key on slotgate.schemas.")
    boolean fingerprint;

    @Option(names = "--json", description = "Print the schema on one line.")
    boolean json;

    @Override
    public Integer call() {
        if (fingerprint && json) {
            throw new ParameterException(spec.commandLine(), "--fingerprint and --json exclude each other");
        }
        Schema schema = Codec.schemas().stream()
                .filter(known -> known.getName().equalsIgnoreCase(event))
                .findFirst()
                .orElseThrow(() -> new ParameterException(
                        spec.commandLine(),
                        "\"" + event + "\" is none of "
                                + Codec.schemas().stream().map(Schema::getName).collect(Collectors.joining(", "))));
        spec.commandLine()
                .getOut()
                .println(
                        fingerprint
                                ? Codec.schemaKey(Codec.fingerprint(schema))
                                : new JsonSchemaFormatter(!json).format(withoutJavaHints(schema)));
        return ExitCode.OK;
    }

    /** They are no part of the canonical form, yet make Python's avro get that form wrong. */
    private static Schema withoutJavaHints(Schema schema) {
        return new Schema.Parser().parse(schema.toString().replace(",\"avro.java.string\":\"String\"", ""));
    }
}
