package dev.slotgate.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slotgate.schemas.Version;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import picocli.CommandLine;

class HelpTest {
    static Stream<String> commands() {
        return withDescendants(SlotgateCommand.commandLine())
                .map(command -> command.getCommandSpec().qualifiedName());
    }

    @ParameterizedTest
    @MethodSource("commands")
    void everyCommandHasHelpWithAnExample(String command) {
        String[] words = (command + " --help").substring("slotgate ".length()).split(" ", -1);

        assertThat(output(words)).containsPattern("(?s)Examples?:\n.*" + command);
    }

    @Test
    void versionIsTheBuilds() {
        assertThat(output("--version")).isEqualTo("slotgate " + Version.CURRENT + "\n");
    }

    @Test
    void bashCompletesASubcommandsFlags(@TempDir Path folder) throws IOException {
        Path script = Files.writeString(folder.resolve("completion"), output("completion"));
        String tab = "source \"$0\"; COMP_LINE='slotgate audit denials --si'; COMP_WORDS=($COMP_LINE); COMP_CWORD=3; "
                + "_complete_slotgate; echo \"${COMPREPLY[@]}\"";

        Process bash = new ProcessBuilder("bash", "-c", tab, script.toString()).start();

        assertThat(new String(bash.getInputStream().readAllBytes(), StandardCharsets.UTF_8))
                .isEqualTo("--since\n");
    }

    private static String output(String... words) {
        StringWriter out = new StringWriter();
        assertThat(SlotgateCommand.commandLine(words)
                        .setOut(new PrintWriter(out))
                        .execute(words))
                .isZero();
        return out.toString();
    }

    private static Stream<CommandLine> withDescendants(CommandLine command) {
        return Stream.concat(
                Stream.of(command), command.getSubcommands().values().stream().flatMap(HelpTest::withDescendants));
    }
}
