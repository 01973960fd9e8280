package dev.slotgate.sandbox.outputs;

import dev.slotgate.hostfs.Descriptor;
import dev.slotgate.hostfs.FileStatus;
import dev.slotgate.hostfs.Obstacle;
import dev.slotgate.hostfs.Permission;
import dev.slotgate.sandbox.grants.OpenGrants;
import dev.slotgate.schemas.AbsolutePath;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Refusal;
import dev.slotgate.schemas.RefusedException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** One declared name, and the way to its file. */
record Output(String name, Descriptor folder) {
    AbsolutePath path() {
        return folder.path().resolve(name);
    }

    boolean isJson() {
        return path().name().toLowerCase(Locale.ROOT).endsWith(".json");
    }

    /** Opens the regular file of this name, by a way that has no link and that is open to the step itself. */
    Descriptor open(OpenGrants grants) throws IOException, RefusedException {
        return open(inode -> requireReadable(grants, inode));
    }

    /** Opens the regular file of this name, whoever may read it. Its content must not be handed on. */
    Descriptor openUnchecked() throws IOException, RefusedException {
        return open(inode -> {});
    }

    private interface Check {
        void on(Descriptor inode) throws IOException, RefusedException;
    }

    private Descriptor open(Check check) throws IOException, RefusedException {
        if (!path().isBelow(folder.path())) {
            throw invalid("is not inside outputDir", "name outputs relative to outputDir");
        }
        List<Descriptor> opened = new ArrayList<>();
        try {
            Descriptor reached = folder;
            for (String next : path().namesBelow(folder.path())) {
                check.on(reached);
                reached = reached.child(next).orElseThrow(this::missing);
                opened.add(reached);
                requireType(reached);
            }
            check.on(reached);
            return opened.remove(opened.size() - 1);
        } finally {
            opened.forEach(Descriptor::close);
        }
    }

    private void requireType(Descriptor inode) throws IOException, RefusedException {
        FileStatus.Type type = inode.status().type();
        boolean last = inode.path().equals(path());
        if (type == FileStatus.Type.LINK) {
            throw invalid(
                    last ? "is a symbolic link" : "lies behind the symbolic link " + inode.path(),
                    "have the step write the file itself, not a link to it");
        }
        if (last && type != FileStatus.Type.FILE) {
            throw invalid("is not a regular file", "have the step write a regular file of that name");
        }
        if (!last && type != FileStatus.Type.FOLDER) {
            throw missing();
        }
    }

    private void requireReadable(OpenGrants grants, Descriptor inode) throws IOException, RefusedException {
        FileStatus status = inode.status();
        if (grants.blocked().stream()
                .anyMatch(block -> inode.path().isWithin(block.path())
                        || (block.device() == status.device() && block.inode() == status.inode()))) {
            throw invalid("is blocked", "take it out of blocked, or out of outputs");
        }
        Optional<Obstacle> obstacle =
                Obstacle.to(grants.account(), status.isFolder() ? Permission.ENTER : Permission.READ, inode);
        if (obstacle.isPresent()) {
            String fault = "cannot be read by %s: %s"
                    .formatted(grants.account().name(), obstacle.get().reason());
            throw obstacle.get()
                    .blame(refusal(Code.OUTPUT_INVALID, fault, obstacle.get().fix()))
                    .exception();
        }
    }

    private RefusedException missing() {
        return refusal(Code.OUTPUT_MISSING, "was not written", "have the step write it under $STEP_OUTPUT_DIR")
                .exception();
    }

    RefusedException invalid(String fault, String fix) {
        return refusal(Code.OUTPUT_INVALID, fault, fix).exception();
    }

    Refusal refusal(Code code, String fault, String fix) {
        return Refusal.of(code, "the output %s in %s %s".formatted(name, folder.path(), fault), fix)
                .at(name, path());
    }
}
