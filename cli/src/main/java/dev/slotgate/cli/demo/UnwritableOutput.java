package dev.slotgate.cli.demo;

import dev.slotgate.cli.audit.AuditRecord;
import dev.slotgate.cli.demo.Site.Inode;
import dev.slotgate.events.ModeChange;
import dev.slotgate.events.Result;
import dev.slotgate.events.Status;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A slot must write into a folder that the service made for reading only. */
final class UnwritableOutput implements Incident {
    private static final String CONTENT = "{\"total\": 42}";

    @Override
    public String title() {
        return "Unwritable output";
    }

    @Override
    public String history() {
        return "The output folder was the service's, with mode 2750. The slot could not write result.json, and the"
                + " next step failed.";
    }

    @Override
    public boolean needsRoot() {
        return true;
    }

    @Override
    public void play(Stage stage, Site site) throws IOException {
        Path out = site.folder(site.path("invoices/out"), site.service(02750));
        Path output = out.resolve("result.json");

        Result result = stage.send(Stage.shell("unwritable-output", "echo '" + CONTENT + "' > result.json")
                .setUser("alice")
                .setOutputDir("invoices/out")
                .setOutputs(List.of("result.json")));
        AuditRecord record = stage.audit(result);

        stage.check(
                "invoices/out is now 2770, and still the service's",
                () -> Inode.of(out).equals(site.service(02770))
                        && record.changes().contains(new ModeChange(out.toString(), "2750", "2770")));
        stage.check(
                "result.json is whole, and belongs to slot08's uid " + Site.ALICE_UID,
                () -> result.getStatus() == Status.SUCCEEDED
                        && Files.readString(output).strip().equals(CONTENT)
                        && Inode.of(output).uid() == Site.ALICE_UID);
    }
}
