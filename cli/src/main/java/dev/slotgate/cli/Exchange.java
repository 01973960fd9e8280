package dev.slotgate.cli;

import dev.slotgate.cli.instance.Connection;
import dev.slotgate.cli.instance.Instance;
import dev.slotgate.events.Request;
import dev.slotgate.events.Result;
import dev.slotgate.events.Status;
import dev.slotgate.schemas.EventJson;
import java.util.function.BiConsumer;
import picocli.CommandLine;

/** One request to the running instance, and its result on the terminal. */
public final class Exchange {
    private Exchange() {}

    /**
     * A success is the command's answer and goes to stdout, {@code success} describing it; any other result goes to
     * stderr.
     *
     * @return the exit code
     */
    public static int run(CommandLine cli, Request request, boolean json, BiConsumer<Result, ResultPrinter> success) {
        try (Connection connection = new Connection(Instance.require())) {
            Result result =
                    connection.await(request.getId(), connection.client().send(request));
            if (json) {
                cli.getOut().println(EventJson.of(result));
            } else if (result.getStatus() == Status.SUCCEEDED) {
                ResultPrinter out = new ResultPrinter(cli.getOut());
                result.getNotices().forEach(new ResultPrinter(cli.getErr())::notice);
                result.getDenials().forEach(out::denial);
                success.accept(result, out);
            } else {
                ResultPrinter err = new ResultPrinter(cli.getErr());
                err.changes(result);
                err.explain(result);
            }
            return ExitCode.of(result);
        }
    }
}
