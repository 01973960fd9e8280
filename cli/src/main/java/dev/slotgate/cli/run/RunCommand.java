package dev.slotgate.cli.run;

import dev.slotgate.cli.ExitCode;
import dev.slotgate.cli.RequestFlags;
import dev.slotgate.cli.ResultPrinter;
import dev.slotgate.cli.instance.Instance;
import dev.slotgate.cli.personal.CallerStreams;
import dev.slotgate.cli.personal.NextCommand;
import dev.slotgate.cli.personal.PersonalEgress;
import dev.slotgate.cli.personal.PersonalRun;
import dev.slotgate.cli.terminal.DetachKey;
import dev.slotgate.cli.terminal.OwnTerminal;
import dev.slotgate.client.SlotgateHome;
import dev.slotgate.events.Request;
import dev.slotgate.events.Result;
import dev.slotgate.sandbox.StopSwitch;
import dev.slotgate.schemas.EventJson;
import dev.slotgate.schemas.Kind;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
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
        name = "run",
        sortOptions = false,
        customSynopsis = "slotgate run [FLAGS] -- COMMAND...",
        description = {
            "Run one command in the sandbox.",
            "Streams its output, lists its denials, and exits with its code: 124 on timeout, 125 if output was lost, 126 if refused."
                    + " Ctrl-C cancels it.",
            "With no instance running, or with --personal, it runs as you, on your stdin. Paths are then the shell's, and the"
                    + " current folder is the write grant unless you name grants.%n"
        },
        footer = {
            "%nExamples:",
            "  slotgate run -- python3 step.py",
            "  slotgate run --user alice --write Workflow/out --cwd Workflow/out -- make"
        })
public final class RunCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec = CommandSpec.create();

    @Mixin
    RequestFlags common = new RequestFlags();

    @Mixin
    LaunchFlags launch = new LaunchFlags();

    @Mixin
    PersonalEgress egress = new PersonalEgress();

    @Mixin
    DetachKey detachKey = new DetachKey();

    @Option(names = "--json", description = "Print only the result, as JSON.")
    boolean json;

    @Option(names = "--personal", description = "Run as you, as with no instance, even if one is running.")
    boolean personal;

    @Parameters(arity = "1..*", paramLabel = "COMMAND", description = "The program and its arguments. No shell runs.")
    List<String> command = new ArrayList<>();

    @Override
    public Integer call() throws IOException, InterruptedException {
        Request request = request();
        SlotgateHome home = SlotgateHome.locate();
        Optional<Instance> running = personal ? Optional.empty() : Instance.find(home);
        if (running.isPresent() && egress.isUsed()) {
            throw new ParameterException(
                    spec.commandLine(),
                    "on an instance the policy stands for --bind, --address, --private-network, --trust and --via: add --personal, or leave them out");
        }
        return running.isPresent()
                ? new InstanceRun(running.get(), spec.commandLine(), json, detachKey).run(request)
                : runPersonally(request, home);
    }

    Request request() {
        return launch.addTo(common.request(Kind.LAUNCH, spec.commandLine()), spec.commandLine())
                .setCommand(command)
                .build();
    }

    private int runPersonally(Request flagged, SlotgateHome home) throws IOException, InterruptedException {
        CommandLine cli = spec.commandLine();
        if (flagged.getUser() != null
                || flagged.getSlot() != null
                || flagged.getAccount() != null
                || flagged.getWithin() != null
                || !flagged.getSecrets().isEmpty()) {
            throw new ParameterException(
                    cli,
                    "--user, --slot, --account, --within and --secret need an instance, and "
                            + (personal ? "--personal uses none" : "none is running in " + home.folder())
                            + ": use one from 'slotgate up', or leave them out to run as yourself");
        }
        boolean interactive = !json && flagged.getStdin() == null && OwnTerminal.isInteractive();
        Request request = Request.newBuilder(flagged)
                .setTerminal(flagged.getTerminal() || interactive)
                .build();
        ResultPrinter err = new ResultPrinter(cli.getErr());
        PersonalRun run = new PersonalRun(egress.apply(request, cli), home, err);
        StopSwitch stop = new StopSwitch();
        CallerStreams streams = new CallerStreams(request, json, stop);
        try (Interrupt interrupt = new Interrupt()) {
            if (!interrupt.onSignal(() -> stop.trip(StopSwitch.Reason.CANCEL))) {
                return ExitCode.CANCELLED;
            }
            Result result = run.run(streams, stop);
            if (streams.readerLeft()) {
                return ExitCode.BROKEN_PIPE;
            }
            if (json) {
                cli.getOut().println(EventJson.of(result));
            } else {
                err.explain(result);
            }
            NextCommand.of(cli.getParseResult().originalArgs(), run.grants(), result.getDenials())
                    .ifPresent(next -> {
                        err.line("slotgate: if the command is meant to do all that, run it as");
                        err.line("  " + next);
                    });
            return ExitCode.of(result);
        }
    }
}
