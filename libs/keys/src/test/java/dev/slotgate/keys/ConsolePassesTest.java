package dev.slotgate.keys;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import org.junit.jupiter.api.Test;

class ConsolePassesTest {
    private static final Instant NOW = Instant.ofEpochSecond(1_800_000_000);

    private final ConsolePasses passes = new ConsolePasses("token");
    private final String pass = passes.issue(NOW);

    @Test
    void passLastsItsLifetimeAndNoLonger() {
        assertThat(passes.admits(pass, NOW.plus(ConsolePasses.LIFETIME).minusSeconds(1)))
                .isTrue();
        assertThat(passes.admits(pass, NOW.plus(ConsolePasses.LIFETIME))).isFalse();
    }

    @Test
    void alteredPassAndAnotherTokensAreRefused() {
        assertThat(new String[] {"", ".", "1.", "9" + pass, pass + "A", "token", new ConsolePasses("other").issue(NOW)})
                .noneMatch(wrong -> passes.admits(wrong, NOW));
    }
}
