package dev.slotgate.cli.demo;

import dev.slotgate.cli.audit.AuditRecord;
import dev.slotgate.cli.demo.Site.Inode;
import dev.slotgate.events.Result;
import dev.slotgate.events.Status;
import dev.slotgate.schemas.Code;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A write grant names a folder that its author gave to root on purpose. */
final class OverriddenOwnership implements Incident {
    private static final Inode AS_AUTHORED = new Inode(0, 0, 0755);

    @Override
    public String title() {
        return "Overridden ownership";
    }

    @Override
    public String history() {
        return "A sandbox chowned every writable path, undoing an image author's deliberate root:root.";
    }

    @Override
    public boolean needsRoot() {
        return true;
    }

    @Override
    public void play(Stage stage, Site site) throws IOException {
        Path config = site.folder(site.path("image/config"), AS_AUTHORED);

        Result result = stage.send(Stage.shell("overridden-ownership", "echo debug > settings")
                .setUser("alice")
                .setCwd("image/config")
                .setWrite(List.of("image/config")));
        AuditRecord record = stage.audit(result);

        stage.check(
                "image/config is still root:root 0755",
                () -> Inode.of(config).equals(AS_AUTHORED) && record.changes().isEmpty());
        stage.check(
                "the kernel denied the write, and settings does not exist",
                () -> result.getStatus() == Status.FAILED
                        && Stage.denials(record, Code.UNIX_PERMISSIONS).count() == 1
                        && Files.notExists(config.resolve("settings")));
    }
}
