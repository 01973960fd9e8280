package dev.slotgate.cli.policy;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.slotgate.cli.ExitCode;
import dev.slotgate.policy.PolicyException;
import dev.slotgate.policy.PolicyFile;
import dev.slotgate.policy.PolicyProblem;
import dev.slotgate.schemas.Text;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "check",
        description = {"List a policy file's errors, each with its line.", "Exits 1 if it has any.%n"},
        footer = {"%nExample:", "  slotgate policy check policy.yaml"})
public final class CheckCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec = CommandSpec.create();

    @Parameters(paramLabel = "FILE", description = "The policy file.")
    Path file = Path.of("");

    @Option(names = "--json", description = "Print one JSON object for each error.")
    boolean json;

    @Override
    public Integer call() throws IOException {
        PrintWriter out = spec.commandLine().getOut();
        try {
            PolicyFile.read(file);
        } catch (PolicyException broken) {
            for (PolicyProblem problem : broken.problems()) {
                out.println(json ? asJson(problem) : describe(file, problem));
            }
            return ExitCode.FAILED;
        }
        if (!json) {
            out.println(Text.printable(file + ": ok"));
        }
        return ExitCode.OK;
    }

    public static String describe(Path file, PolicyProblem problem) {
        return Text.printable(file + (problem.line() > 0 ? ": line " + problem.line() : "") + ": " + problem.message());
    }

    private String asJson(PolicyProblem problem) throws IOException {
        StringWriter text = new StringWriter();
        try (JsonGenerator object = new JsonFactory().createGenerator(text)) {
            object.writeStartObject();
            object.writeStringField("file", file.toString());
            object.writeNumberField("line", problem.line());
            object.writeStringField("message", problem.message());
            object.writeEndObject();
        }
        return text.toString();
    }
}
