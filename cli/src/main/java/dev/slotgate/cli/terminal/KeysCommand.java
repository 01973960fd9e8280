package dev.slotgate.cli.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slotgate.cli.ExitCode;
import dev.slotgate.terminal.Message;
import dev.slotgate.terminal.MessageChannel;
import dev.slotgate.terminal.NamedKey;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "keys",
        description = "Type into a launch's terminal.",
        footer = {"%nExamples:", "  slotgate keys ID 'make test' --enter", "  slotgate keys ID --key Down --key C-c"})
public final class KeysCommand implements Callable<Integer> {
    @Parameters(index = "0", paramLabel = "ID", description = "The launch.")
    String id = "";

    @Parameters(
            index = "1",
            arity = "0..1",
            paramLabel = "TEXT",
            description = "Typed as it is. Put -- first if it starts with a dash.")
    @Nullable
    String text;

    @Option(names = "--key", paramLabel = "NAME", description = "Then press a key: " + NamedKey.NAMES + ".")
    List<String> keys = new ArrayList<>();

    @Spec
    CommandSpec spec = CommandSpec.create();

    @Option(names = "--enter", description = "Press Enter last, once the program has read the rest.")
    boolean enter;

    @Override
    public Integer call() throws IOException {
        if (text == null && keys.isEmpty() && !enter) {
            throw new ParameterException(spec.commandLine(), "give TEXT, --key or --enter");
        }
        for (String key : keys) {
            if (NamedKey.sequence(key, false).isEmpty()) {
                throw new ParameterException(
                        spec.commandLine(), "there is no key \"" + key + "\": the names are " + NamedKey.NAMES);
            }
        }
        List<String> pressed =
                enter ? Stream.concat(keys.stream(), Stream.of(NamedKey.ENTER)).toList() : keys;
        byte[] typed = Objects.requireNonNullElse(text, "").getBytes(UTF_8);
        try (MessageChannel line = LocalLauncher.locate().ask(new Message.Keys(id, typed, pressed))) {
            LocalLauncher.next(line, Message.Done.class);
        }
        return ExitCode.OK;
    }
}
