package dev.slotgate.standalone;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slotgate.cli.instance.Caller;
import dev.slotgate.cli.instance.PersonalUse;
import dev.slotgate.schemas.AbsolutePath;
import io.smallrye.config.SmallRyeConfigBuilder;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class ServicesTest {
    @Test
    void temporaryInstanceHidesTheCallersUsualStateFolderToo() {
        Path own = Path.of("/tmp/slotgate-1");
        Path usual = Path.of("/home/a, b/.local/state/slotgate");
        PersonalUse sent = new PersonalUse(new Caller(1, 1, List.of()), usual, List.of(AbsolutePath.of("/home")));
        PersonalUse heard = PersonalUse.fromArguments(sent.toArguments());

        String setting = Services.hidden(own, new Services.Temporary(heard.lastingState()));

        assertThat(heard).isEqualTo(sent);
        assertThat(new SmallRyeConfigBuilder()
                        .withDefaultValue("hidden", setting)
                        .build()
                        .getValues("hidden", Path.class))
                .containsExactly(own, usual);
    }

    @Test
    void localIsServedWhateverOtherHostsThePolicyNames() {
        assertThat(Services.host(List.of("edge", "local"))).isEqualTo("local");
        assertThat(Services.host(List.of("edge", "far"))).isEqualTo("edge");
    }
}
