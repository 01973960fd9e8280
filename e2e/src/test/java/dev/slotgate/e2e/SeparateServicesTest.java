package dev.slotgate.e2e;

import static dev.slotgate.e2e.harness.ResultAssert.assertResult;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slotgate.client.SlotgateClient;
import dev.slotgate.e2e.harness.Draft;
import dev.slotgate.e2e.harness.Fleet;
import dev.slotgate.e2e.harness.Site;
import dev.slotgate.e2e.harness.Waits;
import dev.slotgate.events.Denial;
import dev.slotgate.events.Result;
import dev.slotgate.schemas.Code;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** A fleet's layout: each service is a process of its own, set up by environment, on a bare broker. */
class SeparateServicesTest {
    @AutoClose
    private final Fleet fleet = new Fleet("local");

    private final Site site = fleet.site();

    @Test
    void servicesStartedAloneRunALaunchAndRecordARefusal() {
        fleet.admission("one");
        fleet.launcher("local");
        fleet.audit();
        SlotgateClient client = fleet.start().client();

        Result launched = Draft.launch(client, "touch", "ran").outputs("out").send();
        Result refused = Draft.launch(client, "true").write("../outside").send();

        assertResult(launched).succeeded();
        assertThat(site.workspace().resolve("out/ran")).exists();
        assertBytesPassUnchanged(client);
        assertResult(refused).refused(Code.PATH_OUTSIDE_ROOTS);
        Waits.await("the refusal in the audit trail")
                .untilAsserted(() -> assertThat(fleet.api("/api/denials").body())
                        .contains(refused.getId(), "PATH_OUTSIDE_ROOTS", site.root() + "/outside"));
    }

    /** The services run under LANG=C, where the JVM would spell every name beyond ASCII with question marks. */
    private void assertBytesPassUnchanged(SlotgateClient client) {
        String script =
                "printf '[%s]' \"$@\" \"$NAME\" \"${PWD##*/}\" | tee résumé.txt; printf 'caf\\351' | xargs touch; ls";
        Result result = Draft.launch(client, "sh", "-c", script, "sh", "", "a\nb", "日本語 🙂")
                .outputs("größe", "résumé.txt")
                .with(fields -> fields.setEnv(Map.of("NAME", "Zoë")))
                .send();
        Result denied = Draft.launch(client, "cat", "résumé.txt")
                .cwd("größe")
                .read("größe")
                .blocked("größe/résumé.txt")
                .send();

        assertResult(result).succeeded().printed("[][a\nb][日本語 🙂][Zoë][größe]caf\\xe9\nrésumé.txt\n");
        assertResult(denied).failed(Code.EXIT_NONZERO);
        assertThat(denied.getDenials())
                .extracting(Denial::getResolvedPath)
                .containsOnly(site.workspace() + "/größe/résumé.txt");
    }
}
