package dev.slotgate.standalone;

import static org.assertj.core.api.Assertions.assertThat;

import io.smallrye.config.SmallRyeConfigBuilder;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class ServicesTest {
    @Test
    void stateFolderWithACommaIsHiddenWhole() {
        Path state = Path.of("/home/a, b/.local/state/slotgate");

        String setting = Services.hidden(state);

        assertThat(new SmallRyeConfigBuilder()
                        .withDefaultValue("hidden", setting)
                        .build()
                        .getValues("hidden", Path.class))
                .containsExactly(state);
    }

    @Test
    void localIsServedWhateverOtherHostsThePolicyNames() {
        assertThat(Services.host(List.of("edge", "local"))).isEqualTo("local");
        assertThat(Services.host(List.of("edge", "far"))).isEqualTo("edge");
    }
}
