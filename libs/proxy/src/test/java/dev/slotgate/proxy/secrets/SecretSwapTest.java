package dev.slotgate.proxy.secrets;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slotgate.schemas.Mask;
import dev.slotgate.schemas.egress.StepRules;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SecretSwapTest {
    private static final String KEY = "sk-real/5f2b9c41d7e8a036";

    private final SecretSwap swap = new SecretSwap(List.of(new StepRules.BoundSecret("placeholder", KEY, List.of())));

    @ParameterizedTest
    @ValueSource(strings = {"", "a", "ab", "abc"})
    void echoedBasicCredentialsAreMaskedAtAnyAlignment(String user) {
        String echoed = Base64.getEncoder().encodeToString((user + ":" + KEY).getBytes(UTF_8));

        assertThat(swap.mask(echoed)).hasSameSizeAs(echoed).contains("*".repeat(KEY.length()));
    }

    @Property
    void aStreamThatPausesAnywhereShowsAtMostFourCharactersOfIt(@ForAll long seed) {
        Random random = new Random(seed);
        byte[] echoed = ("key=" + KEY + ";").getBytes(UTF_8);
        Mask mask = swap.newMask();
        ByteArrayOutputStream seen = new ByteArrayOutputStream();
        for (int at = 0; at < echoed.length; ) {
            int end = Math.min(echoed.length, at + 1 + random.nextInt(6));
            seen.writeBytes(mask.next(Arrays.copyOfRange(echoed, at, end)));
            seen.writeBytes(mask.releaseIfHarmless());
            at = end;
        }

        assertThat(seen.toString(UTF_8)).hasSize(echoed.length).matches("key=(s|sk|sk-|sk-r)?\\*+;");
    }
}
