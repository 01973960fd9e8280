package dev.slotgate.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slotgate.e2e.harness.Child;
import dev.slotgate.e2e.harness.Command;
import dev.slotgate.e2e.harness.Exited;
import dev.slotgate.e2e.harness.OnSharedInstance;
import dev.slotgate.e2e.harness.Owner;
import dev.slotgate.e2e.harness.Scenario;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;

/** {@code scope}, {@code publish} and {@code cancel} on the command line. */
@OnSharedInstance
class BrowserCommandsTest {
    @Test
    void scopeIsOpenedPublishedFromAndClosed(Scenario scenario) throws IOException {
        Exited opened = inScope(scenario, "scope", "open", "--transport", "Extension", "--lease-seconds", 600, "--json")
                .run()
                .orFail();
        Path staging = Path.of(opened.jsonLines().get(0).at("/scope/stagingDir").asText());
        Path shots = scenario.path("shots");
        Object[] publish = {"publish", "--source", "a.png", "--write", shots, "--destination", shots.resolve("a.png")};

        stage(staging.resolve("a.png"), 4);
        inScope(scenario, publish).run().orFail();
        stage(staging.resolve("a.png"), 8);
        assertThat(inScope(scenario, publish)
                        .arguments("--no-overwrite")
                        .run()
                        .expect(126)
                        .stderr())
                .contains("[DESTINATION_EXISTS] publish refused: ");
        assertThat(inScope(scenario, publish).run().orFail().stdout())
                .contains("published " + shots.resolve("a.png"), "png, 8 x 3");
        assertThat(ImageIO.read(shots.resolve("a.png").toFile()).getWidth()).isEqualTo(8);

        inScope(scenario, "scope", "close").run().orFail();
        assertThat(staging.getParent()).doesNotExist();
    }

    @Test
    void cancelEndsARunningLaunch(Scenario scenario) {
        String script = "echo started; sleep 600";
        try (Child run = scenario.instance()
                .cli("run", "--id", scenario.name(), "--", "sh", "-c", script)
                .start()) {
            run.awaitOutput(Pattern.compile("started"));

            scenario.instance().cli("cancel", "--target", scenario.name()).run().orFail();

            assertThat(run.awaitExit().stderr()).contains("launch cancelled");
        }
    }

    private static Command inScope(Scenario scenario, Object... words) {
        return scenario.instance().cli(words).arguments("--user", "carol", "--connection", scenario.name());
    }

    private static void stage(Path file, int width) throws IOException {
        ImageIO.write(new BufferedImage(width, 3, BufferedImage.TYPE_INT_RGB), "png", file.toFile());
        Files.setAttribute(file, "unix:uid", Owner.SERVICE.uid());
    }
}
