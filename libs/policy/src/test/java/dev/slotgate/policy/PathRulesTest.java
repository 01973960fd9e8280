package dev.slotgate.policy;

import static dev.slotgate.policy.Fixtures.alice;
import static dev.slotgate.policy.Fixtures.approved;
import static dev.slotgate.policy.Fixtures.launch;
import static dev.slotgate.policy.Fixtures.parse;
import static dev.slotgate.policy.Fixtures.refused;
import static dev.slotgate.policy.Fixtures.request;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slotgate.events.Account;
import dev.slotgate.events.Approved;
import dev.slotgate.events.Area;
import dev.slotgate.events.Place;
import dev.slotgate.events.Request;
import dev.slotgate.schemas.AbsolutePath;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Refusal;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PathRulesTest {
    @ParameterizedTest
    @CsvSource({
        "Workflow//a/, /srv/ws/Workflow/a, /srv/ws, SHARED",
        "_users/alice, /srv/ws/_users/alice, /srv/ws, OWN",
        "../slots/state/slot08/x, /srv/slots/state/slot08/x, /srv/slots, OWN",
        "/opt/tools, /opt/tools, /opt/tools, HOST"
    })
    void grantCarriesItsRootAndArea(String written, String path, String root, Area area) {
        assertThat(approved(alice().setWrite(List.of(written))).getWrite())
                .containsExactly(new Place(written, path, root, area));
    }

    @ParameterizedTest
    @CsvSource({
        "../../etc/secrets, /etc/secrets, PATH_OUTSIDE_ROOTS",
        "/srv/ws2, /srv/ws2, PATH_OUTSIDE_ROOTS",
        "/run/scopes/x, /run/scopes/x, PATH_OUTSIDE_ROOTS",
        ".., /srv, PATH_OUTSIDE_ROOTS",
        "Workflow/../_users/bob/x, /srv/ws/_users/bob/x, GRANT_FOREIGN",
        "_users/alice2, /srv/ws/_users/alice2, GRANT_FOREIGN",
        "/srv/slots/home/slot09, /srv/slots/home/slot09, GRANT_FOREIGN",
        "/srv/slots/state/retired, /srv/slots/state/retired, GRANT_FOREIGN",
        "., /srv/ws, GRANT_TOO_WIDE",
        "_users/, /srv/ws/_users, GRANT_TOO_WIDE",
        "/srv/slots, /srv/slots, GRANT_TOO_WIDE",
        "/srv/slots/run, /srv/slots/run, GRANT_TOO_WIDE"
    })
    void badGrantIsRefusedWithBothSpellings(String written, String resolved, Code code) {
        for (Request.Builder request : List.of(
                alice().setRead(List.of(written)), alice().setWrite(List.of(written)), alice().setOutputDir(written))) {
            assertThat(refused(request, code))
                    .extracting(Refusal::path, Refusal::resolvedPath)
                    .containsExactly(written, resolved);
        }
    }

    @Test
    void folderThatHoldsANestedSlotRootIsTooWide() {
        Policy nested = parse(Fixtures.BASE.replace("/srv/slots", "/srv/ws/system/slots"));

        refused(alice().setRead(List.of("system")), nested, Code.GRANT_TOO_WIDE);
        assertThat(approved(alice().setRead(List.of("system/slots/run/slot08")), nested)
                        .getRead())
                .extracting(Place::getRoot)
                .containsExactly("/srv/ws/system/slots");
    }

    @Test
    void restrictionsNeedOnlyLieInARoot() {
        Approved approved = approved(alice().setBlocked(List.of("_users/bob")).setReadOnly(List.of(".")));

        assertThat(approved.getBlocked()).extracting(Place::getPath).containsExactly("/srv/ws/_users/bob");
        assertThat(approved.getReadOnly()).extracting(Place::getPath).containsExactly("/srv/ws");
        refused(alice().setBlocked(List.of("/etc/passwd")), Code.PATH_OUTSIDE_ROOTS);
        refused(alice().setReadOnly(List.of("/etc/passwd")), Code.PATH_OUTSIDE_ROOTS);
    }

    @Test
    void cwdIsNoGrant() {
        Approved approved = approved(alice().setCwd("."));

        assertThat(approved.getCwd().getPath()).isEqualTo("/srv/ws");
        assertThat(approved.getRead()).isEmpty();
        assertThat(approved.getWrite()).isEmpty();
        refused(alice().setCwd("/tmp"), Code.PATH_OUTSIDE_ROOTS);
    }

    @Test
    void outputDirIsAWriteGrantAndTheDefaultCwd() {
        Approved approved = approved(alice().setOutputDir("out").setOutputs(List.of("a/result.json")));

        assertThat(approved.getWrite()).containsExactly(approved.getOutputDir());
        assertThat(approved.getCwd()).isEqualTo(approved.getOutputDir());
        assertThat(approved(alice()).getCwd()).isNull();
    }

    @Test
    void duplicatesAreMerged() {
        Approved approved = approved(
                alice().setOutputDir("a/").setWrite(List.of("a", "./a")).setRead(List.of("/srv/ws/a", "b", "b/.")));

        assertThat(approved.getWrite()).extracting(Place::getPath).containsExactly("/srv/ws/a");
        assertThat(approved.getRead()).extracting(Place::getPath).containsExactly("/srv/ws/b");
    }

    @ParameterizedTest
    @ValueSource(strings = {"../x", "a/../../x", "/etc/passwd", ".", "a/.."})
    void outputMustStayInsideOutputDir(String output) {
        refused(alice().setOutputDir("out").setOutputs(List.of(output)), Code.INVALID_REQUEST);
    }

    @Test
    void destinationUnderAWriteGrantIsApproved() {
        assertThat(approved(publish("shots/new/a.png")).getDestination().getPath())
                .isEqualTo("/srv/ws/shots/new/a.png");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a.png",
                "shots",
                "shots2/a.png",
                "shots/../a.png",
                "/etc/a.png",
                "shots/no/a.png",
                "shots/ro.png"
            })
    void destinationElsewhereIsNotGranted(String destination) {
        assertThat(refused(publish(destination), Code.DESTINATION_NOT_GRANTED).path())
                .isEqualTo(destination);
    }

    @Test
    void personalPolicyGrantsWholeRootsAsTheCaller() {
        Policy personal =
                Policy.personal(0, 0, List.of(27L, 4L), List.of(AbsolutePath.ROOT, AbsolutePath.of("/home/me")));

        Approved approved =
                approved(launch().setWrite(List.of("/", "/tmp", "/home/me")).setNetwork("host"), personal);

        assertThat(personal.isPersonal()).isTrue();
        assertThat(approved.getAccount()).isEqualTo(new Account("app", 0L, 0L, List.of(4L, 27L)));
        assertThat(approved.getWrite()).extracting(Place::getRoot).containsExactly("/", "/", "/home/me");
        assertThat(approved.getWrite()).extracting(Place::getArea).containsOnly(Area.HOST);
    }

    @Test
    void personalPolicyHasNoWorkspaceToGrant() {
        Policy personal = Policy.personal(1000, 1000, List.of(), List.of(AbsolutePath.of("/home/me")));

        refused(launch().setWrite(List.of("relative")), personal, Code.PATH_OUTSIDE_ROOTS);
    }

    private static Request.Builder publish(String destination) {
        return request("publish")
                .setUser("alice")
                .setConnection("main")
                .setSource("/anywhere/a.png")
                .setDestination(destination)
                .setWrite(List.of("shots"))
                .setBlocked(List.of("shots/no"))
                .setReadOnly(List.of("shots/ro.png"));
    }
}
