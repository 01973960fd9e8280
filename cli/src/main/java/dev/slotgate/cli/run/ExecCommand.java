package dev.slotgate.cli.run;

import dev.slotgate.cli.RequestFlags;
import dev.slotgate.cli.instance.Instance;
import dev.slotgate.cli.terminal.DetachKey;
import dev.slotgate.events.Request;
import dev.slotgate.schemas.Kind;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "exec",
        sortOptions = false,
        customSynopsis = "slotgate exec [FLAGS] ID -- COMMAND...",
        description = {
            "Run one more command in the sandbox of a running launch.",
            "It is run --within ID. Name the launch's owner. Of run's other flags, only --cwd, --env, --stdin, --terminal,"
                    + " --timeout and --fail-on-denial apply.%n"
        },
        footer = {"%nExample:", "  slotgate exec --user alice dev-1 -- npm test"})
public final class ExecCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec = CommandSpec.create();

    @Mixin
    RequestFlags common = new RequestFlags();

    @Mixin
    LaunchFlags launch = new LaunchFlags();

    @Mixin
    DetachKey detachKey = new DetachKey();

    @Option(names = "--json", description = "Print only the result, as JSON.")
    boolean json;

    @Parameters(index = "0", paramLabel = "ID", description = "The launch.")
    String target = "";

    @Parameters(
            index = "1..*",
            arity = "1..*",
            paramLabel = "COMMAND",
            description = "The program and its arguments. No shell runs.")
    List<String> command = new ArrayList<>();

    @Override
    public Integer call() throws IOException {
        CommandLine cli = spec.commandLine();
        List<String> words = cli.getParseResult().originalArgs();
        // Without the two dashes, a flag that was meant for the command would be taken for one of these.
        if (!words.contains("--")) {
            throw new ParameterException(cli, "put -- between the launch's id and the command");
        }
        if (launch.within != null) {
            throw new ParameterException(cli, "ID takes the place of --within");
        }
        Request request = launch.addTo(common.request(Kind.LAUNCH, cli), cli)
                .setWithin(target)
                .setCommand(command)
                .build();
        return new InstanceRun(Instance.require(), cli, json, detachKey).run(request);
    }
}
