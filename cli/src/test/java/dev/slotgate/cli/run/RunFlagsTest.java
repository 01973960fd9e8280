package dev.slotgate.cli.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slotgate.cli.SlotgateCommand;
import dev.slotgate.cli.personal.PersonalGrants;
import dev.slotgate.events.ExpectedDenial;
import dev.slotgate.events.Limits;
import dev.slotgate.events.Request;
import dev.slotgate.schemas.EventModule;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.avro.Schema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

class RunFlagsTest {
    @Test
    void everyLaunchFieldHasAFlag() {
        Request request = parse(("run --id i --host h --label k=v --user u --slot s --account APP --cwd c --read r"
                        + " --write w --blocked b --read-only ro --output-dir o --output f --env A=\"b=c\" --secret S=n"
                        + " --stdin in --network HOST --timeout 0 --processes 1 --file-bytes 2 --cpu-seconds 3"
                        + " --tmp-bytes 4 --memory-bytes 5 --cpus 1.5 --expect-denial code=C,path=a,b"
                        + " --trace opens --fail-on-denial --egress a.test --connection main --terminal -- true")
                .split(" "));

        assertThat(String.join(
                        " ",
                        EventModule.fieldsSet(request).stream()
                                .map(Schema.Field::name)
                                .toList()))
                .isEqualTo(
                        "account blocked command connection cwd egress env expectedDenials failOnDenial host id kind labels limits network"
                                + " outputDir outputs read readOnly secrets slot stdin terminal timeoutSeconds trace user write");
        assertThat(request.getEnv()).isEqualTo(Map.of("A", "\"b=c\""));
        assertThat(request.getLimits()).isEqualTo(new Limits(1L, 2L, 3L, 4L, 5L, 1.5));
        assertThat(request.getExpectedDenials()).containsExactly(new ExpectedDenial("C", "a,b", null));
        assertThat(request.getNetwork()).isEqualTo("host");
        assertThat(request.getReadOnly()).containsExactly("ro");
        assertThat(request.getBlocked()).containsExactly("b");
    }

    @Test
    void theCommandKeepsItsOwnWords(@TempDir Path folder) throws IOException {
        String file = "@" + Files.writeString(folder.resolve("words"), "expanded");

        assertThat(parse("run", "echo", "--user", "x", "--help", "--", file, "").getCommand())
                .containsExactly("echo", "--user", "x", "--help", "--", file, "");
        assertThat(parse("run", "--", "git", "log", "--", "${HOME}").getCommand())
                .containsExactly("git", "log", "--", "${HOME}");
    }

    @Test
    void aMisspeltFlagIsNoCommand() {
        assertThatThrownBy(() -> parse("run", "--blokced", "x", "--", "true"))
                .isInstanceOf(CommandLine.ParameterException.class)
                .hasMessageContaining("--blokced");
    }

    @Test
    void personalUseGrantsTheCurrentFolderUnlessAGrantIsNamed(@TempDir Path folder) throws IOException {
        Path here = folder.toRealPath();
        Path data = Files.createDirectory(here.resolve("data"));
        Files.createSymbolicLink(here.resolve("link"), data);

        Request bare = PersonalGrants.of(parse("run", "true"), here).request();
        Request named = PersonalGrants.of(parse("run", "--read", "link/new", "true"), here)
                .request();

        assertThat(bare.getWrite()).containsExactly(here.toString());
        assertThat(named.getCwd()).isEqualTo(here.toString());
        assertThat(named.getRead()).containsExactly(data + "/new");
        assertThat(named.getWrite()).isEmpty();
    }

    private static Request parse(String... words) {
        CommandLine root = SlotgateCommand.commandLine(words);
        root.parseArgs(words);
        return root.getSubcommands().get("run").<RunCommand>getCommand().request();
    }
}
