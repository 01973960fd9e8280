package dev.slotgate.cli.personal;

import dev.slotgate.events.Denial;
import dev.slotgate.schemas.Shell;
import dev.slotgate.schemas.Suggestion;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The caller's command line again, with the grants that its denials ask for. */
public final class NextCommand {
    private NextCommand() {}

    /** Empty if no grant would help. A named grant ends the default one, so that is then named too. */
    public static Optional<String> of(List<String> arguments, PersonalGrants grants, List<Denial> denials) {
        Suggestion more = Suggestion.of(denials);
        List<String> flags = Stream.of(
                        flags("--read", more.read()), flags("--write", more.write()), flags("--egress", more.egress()))
                .flatMap(each -> each)
                .toList();
        if (flags.isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(Stream.of(
                        Stream.of(Shell.quote(program()), "run"),
                        grants.byDefault() ? Stream.of("--write .") : Stream.<String>empty(),
                        flags.stream(),
                        arguments.stream().skip(1).map(Shell::quote))
                .flatMap(words -> words)
                .collect(Collectors.joining(" ")));
    }

    private static Stream<String> flags(String flag, List<String> values) {
        return values.stream().map(value -> flag + " " + Shell.quote(value));
    }

    /** Its name, if the shell finds this very script by it. */
    private static String program() {
        Path script = Path.of(System.getProperty("slotgate.script", "slotgate"));
        boolean onPath = Arrays.stream(System.getenv().getOrDefault("PATH", "").split(":", -1))
                .map(folder -> Path.of(folder, "slotgate"))
                .filter(Files::isExecutable)
                .findFirst()
                .filter(found -> PersonalGrants.real(found).equals(script))
                .isPresent();
        return onPath ? "slotgate" : script.toString();
    }
}
