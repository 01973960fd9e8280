package dev.slotgate.sandbox.secrets;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slotgate.schemas.AbsolutePath;
import dev.slotgate.schemas.Mask;
import java.io.ByteArrayOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SecretsTest {
    @Property(seed = "1", tries = 2000)
    void exactlyTheOccurrencesAreMaskedHoweverTheStreamIsCut(
            @ForAll @Size(max = 3) List<@Chars({'a', 'b'}) @StringLength(max = 5) String> secrets,
            @ForAll @Chars({'a', 'b', 'c'}) @StringLength(max = 60) String stream,
            @ForAll @IntRange(min = 1, max = 7) int chunk) {
        char[] expected = stream.toCharArray();
        for (String secret : secrets) {
            for (int at = 0; at < stream.length(); at++) {
                if (stream.startsWith(secret, at)) {
                    Arrays.fill(expected, at, at + secret.length(), '*');
                }
            }
        }

        Mask mask =
                new Mask(secrets.stream().map(secret -> secret.getBytes(UTF_8)).toList());
        ByteArrayOutputStream masked = new ByteArrayOutputStream();
        for (int at = 0; at < stream.length(); at += chunk) {
            masked.writeBytes(mask.next(
                    stream.substring(at, Math.min(stream.length(), at + chunk)).getBytes(UTF_8)));
        }
        masked.writeBytes(mask.last(new byte[0]));

        assertThat(masked.toString(UTF_8)).isEqualTo(new String(expected));
    }

    @Test
    void outputThatCannotBeginASecretIsNotHeldBack() {
        Mask mask = new Secrets(Map.of("KEY", "hunter2")).streamMask();

        assertThat(mask.next("password: hun".getBytes(UTF_8))).asString(UTF_8).isEqualTo("password: ");
        assertThat(mask.next("gry".getBytes(UTF_8))).asString(UTF_8).isEqualTo("hungry");
    }

    @Test
    void secretStaysMaskedWhenItsPathIsResolvedCutOrQuoted() {
        Secrets secrets = new Secrets(Map.of("URL", "db://ann:hunter2@db/x", "WORD", "it's"));

        assertThat(secrets.mask(AbsolutePath.of("/work/db://ann:hunter2@db/x").toString()))
                .isEqualTo("/work/" + "*".repeat(20));
        assertThat(secrets.mask("grant /work/db:/ann:hunter2@db")).isEqualTo("grant /work/db:/" + "*".repeat(14));
        assertThat(secrets.mask("add --read '/work/it'\\''s'")).isEqualTo("add --read '/work/*******'");
        assertThat(secrets.mask("/work/db/x")).isEqualTo("/work/db/x");
    }

    @Test
    void secretsThatAreTooLargeTogetherAreRefused(@TempDir Path folder) throws Exception {
        Files.writeString(folder.resolve("key"), "k".repeat(64 * 1024));
        AbsolutePath secrets = AbsolutePath.of(folder.toString());

        assertThat(Secrets.readAll(secrets, Map.of("A", "key", "B", "key", "C", "key", "D", "key"))
                        .environment())
                .hasSize(4);
        assertThatThrownBy(() ->
                        Secrets.readAll(secrets, Map.of("A", "key", "B", "key", "C", "key", "D", "key", "E", "key")))
                .hasMessageStartingWith("[TOO_LARGE]");
    }

    @Test
    void oneFinalLineBreakIsNoPartOfTheValue(@TempDir Path folder) throws Exception {
        Files.writeString(folder.resolve("key"), "two\nlines\r\n");

        assertThat(Secrets.read(AbsolutePath.of(folder.toString()), "key")).isEqualTo("two\nlines");
    }

    @Test
    void whatNoVariableCanHoldIsRefusedWithoutQuotingIt(@TempDir Path folder) throws Exception {
        Files.writeString(folder.resolve("nul"), "hunter\0");
        Files.write(folder.resolve("binary"), new byte[] {(byte) 0xff});
        Files.createDirectory(folder.resolve("folder"));

        for (String name : List.of("nul", "binary", "folder", "absent")) {
            assertThatThrownBy(() -> Secrets.read(AbsolutePath.of(folder.toString()), name))
                    .hasMessageStartingWith("[SECRET_MISSING] the secret \"" + name)
                    .hasMessageNotContaining("hunter");
        }
    }
}
