package dev.slotgate.cli.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slotgate.cli.audit.AuditRecord;
import dev.slotgate.events.Request;
import dev.slotgate.events.Result;
import dev.slotgate.schemas.Code;
import java.io.IOException;
import java.util.List;

/** A verifier searches logs that it was not granted. The shell's glob swallows the error, as Python's did. */
final class SilentDenial implements Incident {
    static final String ID = "silent-denial";

    private static final String LOGS = "build/logs";
    private static final String ERROR = "ERROR 3 tests failed";

    @Override
    public String title() {
        return "Silent denial";
    }

    @Override
    public String history() {
        return "A verifier could not read a sibling step's logs. Its glob swallowed the error, the check passed, and"
                + " nobody found the cause.";
    }

    @Override
    public void play(Stage stage, Site site) throws IOException {
        site.file(site.path(LOGS + "/test.log"), (ERROR + "\n").getBytes(UTF_8));
        site.folder(site.path("verify"), site.service(0755));

        Result blind = stage.send(verifier(ID, site));
        AuditRecord record = stage.audit(blind);
        stage.check(
                "the verifier saw nothing and exited 0, but the step failed and names the folder",
                () -> Integer.valueOf(0).equals(blind.getExitCode())
                        && Code.DENIED_AT_RUNTIME.name().equals(blind.getCode())
                        && Stage.denials(record, Code.NO_GRANT)
                                .anyMatch(denial -> site.path(LOGS).toString().equals(denial.getResolvedPath())));

        Result sighted = stage.send(verifier(ID + "-fixed", site).setRead(List.of("verify", LOGS)));
        stage.check(
                "with the fix applied, the verifier finds the error that it had missed",
                () -> sighted.getStdout().contains(ERROR)
                        && sighted.getDenials().isEmpty());
    }

    private static Request.Builder verifier(String id, Site site) {
        return Stage.shell(id, "! grep -s ERROR ../build/logs/*")
                .setUser(site.user())
                .setCwd("verify")
                .setRead(List.of("verify"))
                .setFailOnDenial(true);
    }
}
