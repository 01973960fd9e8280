package dev.slotgate.policy;

import static dev.slotgate.policy.Fixtures.POLICY;
import static dev.slotgate.policy.Fixtures.alice;
import static dev.slotgate.policy.Fixtures.approved;
import static dev.slotgate.policy.Fixtures.launch;
import static dev.slotgate.policy.Fixtures.outcome;
import static dev.slotgate.policy.Fixtures.parse;
import static dev.slotgate.policy.Fixtures.policy;
import static dev.slotgate.policy.Fixtures.refused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slotgate.events.Account;
import dev.slotgate.events.Request;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Refusal;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class IdentityTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # canary | user | slot | account | script in | cwd | result
                | alice | slot08 |     |         | _users/alice            | slot08
                | alice |        |     |         | Workflow                | slot08
                |       | slot08 |     |         | Workflow                | slot08
                |       |        |     |         | _users/alice            | slot08 SLOT_FALLBACK
                |       |        |     | slot08  | Workflow                | slot08
                |       |        |     | slot08  | _users/alice            | slot08
                |       |        |     | slot08  | _users/bob              | SLOT_EXPLICIT_MISMATCH
                |       |        |     | slot08  | _users/carol            | SLOT_EXPLICIT_MISMATCH
                |       |        |     | slot08  | /srv/slots/state/slot09 | SLOT_EXPLICIT_MISMATCH
                |       |        |     | slot08  | /srv/slots/run/slot09   | SLOT_EXPLICIT_MISMATCH
                | alice |        |     |         | _users/bob              | SLOT_EXPLICIT_MISMATCH
                | carol |        |     |         | _users/bob              | SLOT_EXPLICIT_MISMATCH
                | alice |        |     | slot09  |                         | SLOT_EXPLICIT_MISMATCH
                | alice | slot09 |     |         |                         | LAUNCH_BLOCKED
                | carol | slot09 |     |         |                         | LAUNCH_BLOCKED
                | alice | root   |     |         |                         | LAUNCH_BLOCKED
                | carol |        |     |         | _users/carol            | app
                |       |        |     |         | Workflow                | app
                |       |        |     | slot08x | Workflow                | app
                |       |        | app |         | _users/alice            | app
                |       |        | app | slot08  |                         | SLOT_EXPLICIT_MISMATCH
            bob | alice | slot08 |     |         | _users/alice            | app OUTSIDE_CANARY
            bob | alice |        |     | slot08  |                         | slot08
            bob | bob   |        |     |         |                         | slot09
            bob |       |        |     |         | _users/alice            | app OUTSIDE_CANARY
            bob | carol |        |     |         |                         | app
            bob | alice |        |     |         | _users/bob              | SLOT_EXPLICIT_MISMATCH
            bob | alice | slot09 |     |         |                         | LAUNCH_BLOCKED
                |       | app    |     |         |                         | LAUNCH_BLOCKED
                |       | slot08 |     | slot09  |                         | SLOT_EXPLICIT_MISMATCH
                |       | slot08 |     |         | _users/carol            | SLOT_EXPLICIT_MISMATCH
                | carol |        |     | slot08  |                         | SLOT_EXPLICIT_MISMATCH
                |       | slot08 | app |         |                         | SLOT_EXPLICIT_MISMATCH
                | alice |        | APP |         |                         | app
                | alice |        | app |         | _users/bob              | SLOT_EXPLICIT_MISMATCH
                |       |        |     |         | /srv/slots/home/slot09  | slot09 SLOT_FALLBACK
                |       |        |     |         | _users/carol            | app
                |       |        |     |         | _users                  | app
                | alice |        |     |         | /srv/slots/run/slot08x  | GRANT_FOREIGN
            """)
    void witnessesDecideTheAccount(
            String canary, String user, String slot, String account, String script, String cwd, String result) {
        Request.Builder request =
                launch().setUser(user).setSlot(slot).setAccount(account).setCwd(cwd);
        if (script != null) {
            request.setCommand(List.of("sh", "/srv/slots/run/" + script + "/start.sh"));
        }
        String canaryLine = "canary: [" + (canary == null ? "" : canary) + "]";

        assertThat(outcome(request, policy(canaryLine, "appAccount: allow"))).isEqualTo(result);
        assertThat(outcome(request, policy(canaryLine, "appAccount: refuse")))
                .isEqualTo(result.startsWith("app") ? "NO_SLOT" : result);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "cd . && exec /srv/slots/run/slot09/start.sh",
                "//srv//slots/./run///slot09/start.sh",
                "/srv/slots/run/slot08/../slot09/start.sh",
                "/srv/ws/a b/../../slots/run/slot09/x",
                "sh '/srv/slots/run/slot09/start.sh'",
                "sh /srv/slots/\"run\"/slot'09'/start.sh",
                "sh /srv/slots/run/slot\\09/start.sh",
                "sh /srv/slots/\\\nrun/slot09/start.sh",
                "exec(open(r'/srv/slots/run/slot09/a.py').read())",
                "--rcfile=/srv/slots/run/slot09/rc",
                "-I/srv/slots/run/slot09/include",
                "PATH=/bin:/srv/slots/run/slot09/bin:/usr/bin x",
                "file:///srv/slots/run/slot09/page.html",
                "true;sh</srv/slots/run/slot09/x",
                "${TOOL:-/srv/slots/run/slot09/x}",
                "../slots/run/slot09/start.sh",
                "../../slots/run/slot09/start.sh",
                "${SLOTGATE_WORKSPACE}/../slots/run/slot09/x",
                "~/../../run/slot09/x",
                "cd /srv/slots/run/slot09 && sh start.sh",
                "cd /srv/slots; cd run; sh slot09/start.sh"
            })
    void runFolderIsFoundInAnySpelling(String text) {
        Request.Builder request = launch().setCwd("Workflow").setCommand(List.of("sh", "-c", text));

        assertThat(outcome(request, POLICY)).isEqualTo("slot09");
        refused(request.setUser("alice"), Code.SLOT_EXPLICIT_MISMATCH);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "/backup/srv/slots/run/slot09/x",
                "run/slot09/x",
                "/srv/slots/run/slot09.old/x",
                "/srv/slots/run/slot09/../../x",
                "/srv/slots/state/slot09/x",
                "echo slot09"
            })
    void lookalikeIsNoWitness(String text) {
        assertThat(outcome(launch().setCwd("Workflow").setCommand(List.of("sh", "-c", text)), POLICY))
                .isEqualTo("app");
    }

    @ParameterizedTest
    @ValueSource(strings = {"sh '/srv/my slots (new)/run/slot09/x' y", "sh /srv/my\\ slots\\ \\(new\\)/run/slot09/x"})
    void slotRootMayHoldSpacesAndPunctuation(String text) {
        Policy policy = parse(Fixtures.BASE.replace("/srv/slots", "/srv/my slots (new)"));

        refused(alice().setCommand(List.of("sh", "-c", text)), policy, Code.SLOT_EXPLICIT_MISMATCH);
    }

    @Test
    void twoSlotsInOneCommandAreAMismatch() {
        Refusal refusal = refused(
                launch().setCommand(List.of("/srv/slots/run/slot08/a", "/srv/slots/run//slot09/b")),
                Code.SLOT_EXPLICIT_MISMATCH);

        assertThat(refusal.message()).contains("slot08", "slot09");
        assertThat(refusal.path()).isEqualTo("/srv/slots/run//slot09/b");
        assertThat(refusal.resolvedPath()).isEqualTo("/srv/slots/run/slot09/b");
    }

    @Test
    void outputDirNamesNoOwner() {
        refused(launch().setOutputDir("_users/alice/out"), Code.GRANT_FOREIGN);
        refused(alice().setOutputDir("_users/bob/out"), Code.GRANT_FOREIGN);
    }

    @Test
    void everyAccountHasTheSharedGroup() {
        assertThat(approved(alice()).getAccount()).isEqualTo(new Account("slot08", 61008L, 61008L, List.of(61001L)));
        assertThat(approved(launch()).getAccount()).isEqualTo(new Account("app", 61000L, 61000L, List.of(61001L)));
    }

    @Test
    void ownerIsTheUserWhicheverAccountRuns() {
        assertThat(approved(launch().setAccount("app").setCwd("_users/alice")).getOwner())
                .isEqualTo("alice");
        assertThat(approved(launch()).getOwner()).isNull();
    }

    @Test
    void refusalIsFiledUnderItsOwner() {
        Request foreign =
                launch().setCwd("_users/alice").setRead(List.of("/etc")).build();
        Request mismatched = launch().setSlot("slot09").setCwd("_users/alice").build();

        assertThat(((Verdict.Refuse) Rules.decide(foreign, POLICY)).owner()).isEqualTo("alice");
        assertThat(((Verdict.Refuse) Rules.decide(mismatched, POLICY)).owner()).isEqualTo("bob");
    }
}
