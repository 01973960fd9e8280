package dev.slotgate.cli.terminal;

import dev.slotgate.cli.ExitCode;
import dev.slotgate.cli.Fault;
import dev.slotgate.cli.ResultPrinter;
import dev.slotgate.events.Status;
import dev.slotgate.terminal.Message;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "attach",
        description = {
            "Connect this terminal to a launch's.",
            "Ctrl-] detaches and leaves it running. If it ends first, this exits with its code.%n"
        },
        footer = {"%nExample:", "  slotgate attach agent-1"})
public final class AttachCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec = CommandSpec.create();

    @Parameters(paramLabel = "ID", description = "The launch.")
    String id = "";

    @Mixin
    DetachKey detachKey = new DetachKey();

    @Override
    public Integer call() throws IOException {
        CommandLine cli = spec.commandLine();
        ResultPrinter err = new ResultPrinter(cli.getErr());
        try (Attachment attachment = Attachment.to(LocalLauncher.locate(), id, detachKey.code(cli))) {
            Attachment.Parting parting = attachment.run(err);
            if (parting instanceof Attachment.Parting.StepEnded step) {
                Message.Ended end = step.end();
                Status status = Status.valueOf(end.status());
                if (end.message() != null && (status != Status.FAILED || end.exitCode() == 0)) {
                    err.line("slotgate: " + end.message());
                }
                return ExitCode.of(status, end.exitCode());
            }
            if (parting instanceof Attachment.Parting.HungUp) {
                throw new Fault("the launcher has gone, and its steps with it");
            }
            return parting instanceof Attachment.Parting.Detached ? ExitCode.OK : ExitCode.BROKEN_PIPE;
        }
    }
}
