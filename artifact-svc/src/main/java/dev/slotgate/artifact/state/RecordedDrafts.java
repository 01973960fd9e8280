package dev.slotgate.artifact.state;

import dev.slotgate.hostfs.Descriptor;
import dev.slotgate.hostfs.Drafts;
import dev.slotgate.hostfs.Folders;
import dev.slotgate.hostfs.HostTree;
import dev.slotgate.hostfs.folders.OwnerLayout;
import dev.slotgate.schemas.AbsolutePath;
import dev.slotgate.schemas.RefusedException;
import dev.slotgate.schemas.Text;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Notes each draft's name and folder on disk before the name is used, so that the next start can remove it. */
public final class RecordedDrafts implements Drafts {
    private static final Logger LOG = LoggerFactory.getLogger(RecordedDrafts.class);

    private final Notes notes;

    /** Removes the drafts that the last process left. */
    public RecordedDrafts(Path state) throws IOException {
        notes = new Notes(state.resolve("drafts"));
        for (Map.Entry<String, String> note : notes.all().entrySet()) {
            try {
                removeDraft(AbsolutePath.ROOT.resolve(note.getValue()), PREFIX + note.getKey());
                notes.remove(note.getKey());
            } catch (IOException | RefusedException e) {
                LOG.warn("Draft is kept until the next start cause={}", Text.printable(e.toString()));
            }
        }
    }

    /** The folder was noted by its real path, so a link on the way is a step's doing. */
    private static void removeDraft(AbsolutePath realPath, String name) throws IOException, RefusedException {
        try (HostTree tree = new HostTree()) {
            Optional<Descriptor> draft = tree.walk(OwnerLayout.place(AbsolutePath.ROOT, realPath.resolve(name)))
                    .target();
            if (draft.isEmpty()) {
                return;
            }
            Descriptor folder = tree.walk(OwnerLayout.place(AbsolutePath.ROOT, realPath))
                    .target()
                    .orElseThrow();
            if (draft.get().status().isFolder()) {
                Folders.removeEmpty(folder, name);
            } else {
                Folders.unlink(folder, name);
            }
            LOG.info(
                    "Removed a draft that a crash left path={}",
                    Text.printable(draft.get().path().toString()));
        }
    }

    @Override
    public boolean withName(Descriptor folder, Use use) throws IOException {
        String id = UUID.randomUUID().toString();
        notes.put(id, folder.checked().realPath().toString());
        try {
            return use.apply(PREFIX + id);
        } finally {
            forget(id);
        }
    }

    /** The work is done by now, and must not be reported as failed. */
    private void forget(String id) {
        try {
            notes.remove(id);
        } catch (IOException e) {
            LOG.warn("Note of a draft is kept until the next start cause={}", e.toString());
        }
    }
}
