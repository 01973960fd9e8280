package dev.slotgate.cli.keys;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.slotgate.cli.ExitCode;
import dev.slotgate.cli.Fault;
import dev.slotgate.cli.audit.AuditClient;
import dev.slotgate.client.SlotgateHome;
import java.nio.file.Files;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "token",
        description = "Print the bearer token of the console and its API.%n",
        footer = {"%nExample:", "  curl -H \"Authorization: Bearer $(slotgate token)\" localhost:8080/api/denials"})
public final class TokenCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec = CommandSpec.create();

    @Option(names = "--link", description = "Print a link that signs in to the console for 12 hours instead.")
    boolean link;

    @Option(names = "--json", description = "Print it as a JSON object.")
    boolean json;

    @Override
    public Integer call() {
        SlotgateHome home = SlotgateHome.locate();
        if (Files.notExists(home.token())) {
            throw new Fault("there is no token in " + home.folder() + ": 'slotgate up' makes one, or set "
                    + SlotgateHome.VARIABLE + " to an instance's state folder");
        }
        String token = AuditClient.tokenIn(home.token());
        String text = link ? AuditClient.signInLink(home) : token;
        spec.commandLine()
                .getOut()
                .println(json ? JsonNodeFactory.instance.objectNode().put(link ? "link" : "token", text) : text);
        return ExitCode.OK;
    }
}
