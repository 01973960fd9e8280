package dev.slotgate.e2e.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slotgate.e2e.harness.Connection;
import dev.slotgate.e2e.harness.Draft;
import dev.slotgate.e2e.harness.OnSharedInstance;
import dev.slotgate.e2e.harness.Pictures;
import dev.slotgate.e2e.harness.Scenario;
import dev.slotgate.e2e.harness.Tree;
import dev.slotgate.e2e.harness.Waits;
import dev.slotgate.events.Limits;
import dev.slotgate.events.Result;
import dev.slotgate.keys.ConsolePasses;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Searching and reading, as people do it. */
@OnSharedInstance
class ReadingTest {
    private static final String ROWS = "#denials td.wide code";
    private static Browser browser;
    private Scenario scenario;

    @BeforeAll
    static void openBrowser() {
        browser = new Browser();
    }

    @AfterAll
    static void closeBrowser() {
        if (browser != null) {
            browser.close();
        }
    }

    @BeforeEach
    void signIn(Scenario given) {
        scenario = given;
        browser.open(scenario.instance().signInLink());
    }

    @Test
    void renewalKeepsTheFocusAndSwallowsNoClick() {
        Result first = deny("first");
        open("/?path=" + scenario.path(""));
        browser.awaitTexts(ROWS, scenario.path("first"));
        browser.run("(window.link = document.querySelector('#denials a.id')).focus()");

        Result second = deny("second");

        browser.awaitTexts(ROWS, scenario.path("second"), scenario.path("first"));
        assertThat(browser.run("return document.activeElement === link && link.title"))
                .isEqualTo(first.getId());
        browser.clickSlowly("#denials a.id", () -> {
            deny("third");
            long asked = pagesFetched();
            Waits.await("a renewal").until(() -> pagesFetched() > asked);
        });
        Waits.await("the request's page").until(() -> browser.address().endsWith(second.getId()));
    }

    @Test
    void filtersFindWhatThePageShows() {
        String joined = scenario.name() + (char) 0x200d + "x";
        Result result = deny(scenario.launch().with(fields -> fields.setLabels(Map.of("team", joined))), "f");
        open("/?path=" + scenario.path(""));
        browser.awaitTexts(ROWS, scenario.path("f"));
        String time = browser.texts("#denials td.time").get(0);
        String label = browser.texts("#denials .labels a").get(0);

        for (String typed :
                List.of("path=" + scenario.relative("f"), "path=./" + scenario.name() + " ", "label=" + label)) {
            open("/");
            browser.type(
                    "input[name=" + typed.substring(0, typed.indexOf('=')) + "]",
                    typed.substring(typed.indexOf('=') + 1) + "\n");
            browser.awaitTexts(ROWS, scenario.path("f"));
        }
        open("/?request=" + result.getId() + "&user=" + Connection.USER + " &since=" + time + " UTC&until=" + time);
        browser.awaitTexts(ROWS, scenario.path("f"));
    }

    @Test
    void formOutlivesAMistakeAndShowsWhatIsAppliedAfterBack() {
        open("/?host=local");
        browser.type("input[name=since]", "soon\n");
        browser.awaitTexts(".empty h1", "That search cannot be read");
        assertThat(field("since")).isEqualTo("soon");
        assertThat(field("host")).isEqualTo("local");

        browser.back();

        Waits.await("the form as it applies")
                .until(() -> browser.address().endsWith("local") && "".equals(field("since")));
        assertThat(field("host")).isEqualTo("local");
    }

    @Test
    void rowsAndTheRequestsPageSayAllAndStayReadable() {
        String deep = String.join("/", Collections.nCopies(12, "d".repeat(250)));
        String id = scenario.name() + "-" + "same-".repeat(12) + "7";
        scenario.sh("cd $STEP_OUTPUT_DIR; echo {} > r.json; mkdir -p $1; : > $1/f; chmod 0 $1/f\ncat $1/f", deep)
                .user(Connection.USER)
                .outputs(scenario.relative("out"), "r.json")
                .with(fields -> fields.setId(id)
                        .setEnv(Map.of("COLOUR", "hidden-value"))
                        .setTimeoutSeconds(77L)
                        .setLabels(Map.of("case", scenario.name()))
                        .setLimits(Limits.newBuilder().setProcesses(55L).build()))
                .send();

        open("/requests?code=exit_nonzero&host=local&label=case=" + scenario.name());

        browser.awaitTexts("#requests a.id", id);
        assertThat(browser.texts("#requests tbody tr").get(0))
                .contains("EXIT_NONZERO", "case=" + scenario.name())
                .doesNotContain("\\x0a");
        browser.click("#requests a.id");
        browser.awaitTexts("h1 .status", "FAILED");
        assertThat(browser.texts("dl").get(0))
                .contains(
                        "COLOUR",
                        "processes=55",
                        "timeoutSeconds\n77",
                        "r.json, 3 bytes",
                        "chmod 0 $1/f\ncat $1/f",
                        "of processor time")
                .doesNotContain("hidden-value");
        assertThat((Long) browser.run("return document.querySelector('.denial').offsetHeight"))
                .isLessThan(800);
        Tree.delete(scenario.path("out"));
    }

    @Test
    void refusalAndPublishShowTheirOwnFields() throws IOException {
        Result refused = scenario.launch("true")
                .with(fields -> fields.setSlot("slot77").setNetwork("host"))
                .send();
        open("/request?id=" + refused.getId());
        Waits.await("the fields")
                .untilAsserted(
                        () -> assertThat(browser.texts("dl").toString()).contains("slot\nslot77", "network\nhost"));

        try (Connection tab = Connection.of(scenario, "tab")) {
            Connection.stage(tab.open().resolve("a.png"), Pictures.noise(16));
            open("/request?id="
                    + tab.publish("a.png", scenario.relative("shots/a.png"))
                            .write(scenario.relative("shots"))
                            .send()
                            .getId());
            Waits.await("the image")
                    .untilAsserted(
                            () -> assertThat(browser.texts("dl").toString()).contains("png, 16 × 16"));
        }
    }

    @Test
    void wrongAddressIsAPageAndAnExpiredSignInIsSaid() throws IOException {
        open("/denials/nope");
        browser.awaitTexts("h1", "No such page");

        open("/requests");
        browser.awaitTexts("#pulse", "Live");
        String token = Files.readString(scenario.site().home().resolve("token")).strip();
        browser.replaceCookies(new ConsolePasses(token).issue(Instant.now().minus(ConsolePasses.LIFETIME)));

        browser.awaitTexts("body.stale #pulse", "Signed out");
        open("/requests");
        browser.awaitTexts(".door button", "Sign in");
    }

    private Result deny(String file) {
        return deny(scenario.launch(), file);
    }

    private Result deny(Draft launch, String file) {
        return launch.user(Connection.USER)
                .arguments("cat", scenario.file(file, ""))
                .send();
    }

    private void open(String page) {
        browser.open(scenario.instance().signInLink().resolve("/") + page.substring(1));
    }

    private static Object field(String name) {
        return browser.run("return document.querySelector(`input[name=${arguments[0]}]`).value", name);
    }

    private static long pagesFetched() {
        return (Long) browser.run("return performance.getEntriesByName(location.href, 'resource').length");
    }
}
