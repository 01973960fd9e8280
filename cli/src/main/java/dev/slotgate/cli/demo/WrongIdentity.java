package dev.slotgate.cli.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slotgate.cli.audit.AuditRecord;
import dev.slotgate.events.Result;
import dev.slotgate.events.Status;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Kind;
import dev.slotgate.schemas.Subject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The script is in alice's slot, and the working folder is bob's. */
final class WrongIdentity implements Incident {
    @Override
    public String title() {
        return "Wrong identity";
    }

    @Override
    public String history() {
        return "The launch script named one slot and the working folder another. A mismatch looked like"
                + " \"no slot\", so the command ran as the app account.";
    }

    @Override
    public void play(Stage stage, Site site) throws IOException {
        // Any account could leave this mark, so its absence shows that none ran the script.
        Path mark = site.folder(site.path("reports"), site.service(0770)).resolve("ran");
        Path script = site.file(
                site.root().resolve("slots/run/slot08/step.sh"),
                ": > \"$SLOTGATE_WORKSPACE/reports/ran\"\n".getBytes(UTF_8));
        site.folder(site.path("_users/bob"), site.service(0750));

        Result result = stage.send(Stage.request(Kind.LAUNCH, "wrong-identity")
                .setCommand(List.of("sh", script.toString()))
                .setCwd("_users/bob")
                .setWrite(List.of("reports")));
        AuditRecord record = stage.audit(result);

        stage.check(
                "refused as a mismatch, and nothing ran: the script's file reports/ran does not exist",
                () -> result.getStatus() == Status.REFUSED
                        && Integer.valueOf(Subject.EXIT_REFUSED).equals(result.getExitCode())
                        && Stage.denials(record, Code.SLOT_EXPLICIT_MISMATCH).count() == 1
                        && Files.notExists(mark));
    }
}
