package dev.slotgate.cli.terminal;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.slotgate.cli.ExitCode;
import dev.slotgate.terminal.Message;
import dev.slotgate.terminal.MessageChannel;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "capture",
        description =
                "Print what a launch's terminal shows now, as plain text. For an hour after its end, print its last screen and scrollback.%n",
        footer = {"%nExample:", "  slotgate capture agent-1"})
public final class CaptureCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec = CommandSpec.create();

    @Parameters(paramLabel = "ID", description = "The launch.")
    String id = "";

    @Option(names = "--scrollback", description = "Begin with up to 2,000 lines that have scrolled away.")
    boolean scrollback;

    @Option(names = "--json", description = "Print a JSON object with id and text.")
    boolean json;

    @Override
    public Integer call() throws IOException {
        try (MessageChannel line = LocalLauncher.locate().ask(new Message.Capture(id, scrollback))) {
            String text = LocalLauncher.next(line, Message.Captured.class).text();
            PrintWriter out = spec.commandLine().getOut();
            if (json) {
                out.println(JsonNodeFactory.instance.objectNode().put("id", id).put("text", text));
            } else {
                out.print(text);
            }
        }
        return ExitCode.OK;
    }
}
