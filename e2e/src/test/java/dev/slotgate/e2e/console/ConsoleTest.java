package dev.slotgate.e2e.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slotgate.e2e.harness.Draft;
import dev.slotgate.e2e.harness.Http;
import dev.slotgate.e2e.harness.OnSharedInstance;
import dev.slotgate.e2e.harness.Owner;
import dev.slotgate.e2e.harness.Scenario;
import dev.slotgate.e2e.harness.Waits;
import dev.slotgate.events.Result;
import dev.slotgate.schemas.Text;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

@OnSharedInstance
class ConsoleTest {
    private static final String HOSTILE = "<script>window.owned=1<\\script><img src=x onerror=window.owned=1>";

    @Test
    void sreSignsInFiltersSeesALiveDenialAndOpensItsRequest(Scenario scenario) {
        Path plain = scenario.file("plain.txt", "");
        Path hostile = scenario.file(HOSTILE, "");
        labelled(scenario, scenario.sh("cat \"$1\"; echo x > /proc/sys/kernel/hostname", plain))
                .send();
        scenario.launch("cat", plain).send();

        try (Browser browser = new Browser()) {
            browser.open(scenario.instance().signInLink());
            assertThat(browser.address()).endsWith("/");

            browser.type("input[name=label]", "scenario=" + scenario.name() + "\n");
            browser.awaitTexts("#denials td.wide code", plain);
            assertThat(browser.address()).endsWith("/?label=scenario%3D" + scenario.name());

            browser.run("window.neverReloaded = true");
            labelled(scenario, scenario.launch("cat", hostile)).send();
            browser.awaitTexts("#denials td.wide code", hostile, plain);
            assertThat(browser.run("return window.neverReloaded")).isEqualTo(true);
            assertThat(browser.texts("#causes li")).containsExactly("NO_GRANT\n2");
            assertThat(browser.texts("#paths a")).containsExactlyInAnyOrder(hostile.toString(), plain.toString());
            assertHarmless(browser);

            browser.click("#denials a.id");
            browser.awaitTexts(".path .blocks code", HOSTILE);
            browser.awaitTexts(".timeline b", "Sent and approved", "Prepared", "Denied", "Finished");
            assertThat(browser.texts(".fix code"))
                    .containsExactly(
                            "read:\n  - \"" + hostile.toString().replace("\\", "\\\\") + "\"", hostile.toString());
            assertThat(browser.texts("dd a.tag")).contains("note=\"><b>" + "\\u{202e}");
            assertHarmless(browser);

            browser.open(scenario.instance().signInLink().resolve("/?label=scenario%3D" + scenario.name()));
            browser.click("input[name=noise]");
            browser.click(".filters button");
            browser.awaitTexts("#denials td.wide code", hostile, "/proc/sys/kernel/hostname", plain);
        }
    }

    @Test
    void pagesShowEveryDenialOnceAndAFixCanBeCopied(Scenario scenario) {
        List<String> paths = IntStream.range(0, 60)
                .mapToObj(number -> scenario.file("file-" + number, "").toString())
                .toList();
        labelled(scenario, scenario.launch("cat").arguments(paths.toArray())).send();
        String rows = "#denials td.wide code";

        try (Browser browser = new Browser()) {
            browser.open(scenario.instance().signInLink());
            browser.open(scenario.instance().signInLink().resolve("/?label=scenario%3D" + scenario.name()));
            browser.awaitTexts("#causes li", "NO_GRANT\n60");
            List<String> shown = new ArrayList<>(browser.texts(rows));
            browser.click("a[href*=cursor]");
            Waits.await("the older page").until(() -> browser.texts(rows).size() == 10);
            shown.addAll(browser.texts(rows));
            assertThat(shown).containsExactlyInAnyOrderElementsOf(paths);

            browser.click("#denials a.id");
            Waits.await("the request's page")
                    .until(() -> !browser.texts("button.copy").isEmpty());
            browser.click(".denial button.copy");
            Waits.await("the copy").until(() -> browser.texts("button.copy").contains("Copied"));
            browser.open(scenario.instance().signInLink().resolve("/"));
            browser.type("input[name=path]", Keys.chord(Keys.CONTROL, "v"));
            assertThat(browser.run("return document.querySelector('input[name=path]').value"))
                    .isIn(paths);
        }
    }

    @Test
    void tokenSignsInToThePageThatWasAskedForUntilSigningOut(Scenario scenario) throws IOException {
        try (Browser browser = new Browser()) {
            browser.open(scenario.instance().signInLink().resolve("/hosts"));
            browser.type("input[name=token]", "wrong\n");
            browser.awaitTexts(".alert", "That is not this instance's token.");

            browser.type("input[name=token]", token(scenario) + "\n");
            String hash = scenario.site().policy().hash().substring(0, 12);
            browser.awaitTexts("#hosts td[data-label=Policy]", hash, hash, hash);

            browser.click(".bar button");
            browser.awaitTexts(".door button", "Sign in");
        }
    }

    @Test
    void requestPageSetsGrantsSideBySideAndMarksTheBlockingFolder(Scenario scenario) throws IOException {
        Path closed = scenario.folder("closed", Owner.CALLER, "0500");
        Result result = scenario.launch("touch", closed.resolve("x"))
                .with(request -> request.setId("../" + scenario.name() + "?&#"))
                .write(closed, scenario.relative("out"))
                .read(scenario.relative("absent"))
                .send();

        String id = URLEncoder.encode(result.getId(), StandardCharsets.UTF_8);
        String token = token(scenario);
        URI page = scenario.instance().signInLink().resolve("/request?id=" + id);
        Waits.await("the page")
                .untilAsserted(() -> assertThat(Http.get(page, token)
                                .body()
                                .replaceAll("<[^>]*>|\\s+", " ")
                                .replaceAll(" +", " "))
                        .contains("closed %d:%d 0500 x".formatted(Owner.CALLER.uid(), Owner.CALLER.gid()))
                        .contains("read " + scenario.relative("absent") + " no GRANT_MISSING")
                        .contains("write " + scenario.relative("out") + " " + scenario.path("out"))
                        .contains(scenario.path("out") + " missing 0755")
                        .contains("Usage " + Text.of(result.getUsage())));
    }

    @Test
    void passOpensOnlyPagesAndNothingOpensWithoutOne(Scenario scenario) throws IOException {
        URI link = scenario.instance().signInLink();
        String cookie = Http.get(link).headers().firstValue("Set-Cookie").orElseThrow();
        assertThat(cookie).contains("HttpOnly").doesNotContain(token(scenario));

        for (String page : List.of("/", "/requests", "/hosts", "/changes")) {
            HttpResponse<String> answer = withCookie(link.resolve(page), cookie);
            assertThat(answer.statusCode()).as(page).isEqualTo(200);
            assertThat(answer.headers().firstValue("Content-Security-Policy").orElseThrow())
                    .startsWith("default-src 'none'")
                    .doesNotContain("unsafe");
            assertThat(Http.get(link.resolve(page)).statusCode()).as(page).isEqualTo(401);
        }
        assertThat(withCookie(link.resolve("/api/denials"), cookie).statusCode())
                .isEqualTo(401);
        assertThat(Http.get(URI.create(link + "A")).statusCode()).isEqualTo(401);
        assertThat(withCookie(link.resolve("/?since=soon"), cookie).body()).contains("is not an age such as 2h");
    }

    private static HttpResponse<String> withCookie(URI address, String cookie) {
        return Http.send(HttpRequest.newBuilder(address).header("Cookie", cookie.substring(0, cookie.indexOf(';'))));
    }

    private static String token(Scenario scenario) throws IOException {
        return Files.readString(scenario.site().home().resolve("token")).strip();
    }

    private static Draft labelled(Scenario scenario, Draft launch) {
        return launch.with(
                request -> request.setLabels(Map.of("scenario", scenario.name(), "note", "\"><b>" + (char) 0x202e)));
    }

    private static void assertHarmless(Browser browser) {
        assertThat(browser.run("return window.owned")).isNull();
        assertThat(browser.texts("main script, main img")).isEmpty();
        assertThat(browser.complaints()).isEmpty();
    }
}
