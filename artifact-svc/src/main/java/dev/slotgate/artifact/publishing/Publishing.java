package dev.slotgate.artifact.publishing;

import static java.util.Objects.requireNonNull;

import dev.slotgate.artifact.scopes.Scopes;
import dev.slotgate.events.Approved;
import dev.slotgate.events.Artifact;
import dev.slotgate.events.Request;
import dev.slotgate.hostfs.Descriptor;
import dev.slotgate.hostfs.Drafts;
import dev.slotgate.hostfs.HostTree;
import dev.slotgate.hostfs.NewFile;
import dev.slotgate.hostfs.folders.OwnFolders;
import dev.slotgate.hostfs.folders.OwnerLayout;
import dev.slotgate.images.ImageInfo;
import dev.slotgate.images.ImageValidator;
import dev.slotgate.policy.Policy;
import dev.slotgate.policy.Transfer;
import dev.slotgate.schemas.AbsolutePath;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.NoticeCode;
import dev.slotgate.schemas.Refusal;
import dev.slotgate.schemas.RefusedException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/**
 * Publishes staged images, any number at once. The source is read once, into a file in the state folder that has no
 * name. That copy is validated and published, so nothing that a step does afterwards changes the bytes.
 */
public final class Publishing {
    private final AbsolutePath state;
    private final Scopes scopes;
    private final OwnFolders ownFolders;
    private final Drafts drafts;
    private final ImageValidator images;

    public Publishing(Path state, Scopes scopes, OwnFolders ownFolders, Drafts drafts, ImageValidator images) {
        this.images = images;
        this.state = AbsolutePath.of(state.toAbsolutePath().toString());
        this.scopes = scopes;
        this.ownFolders = ownFolders;
        this.drafts = drafts;
    }

    /** A refusal leaves the staged file, and any earlier file at the destination, as they were. */
    public Artifact publish(Request request, Approved approved, Policy policy, PublishProgress progress)
            throws RefusedException {
        Transfer transfer = Transfer.of(request, policy, requireNonNull(approved.getOwner()));
        OwnerLayout layout = OwnerLayout.of(approved, policy);
        scopes.requireOpen(transfer.scope());
        ownFolders.requireOutside(List.of(requireNonNull(approved.getDestination())));
        ownFolders.requireOutside(approved.getWrite());
        try (HostTree tree = new HostTree();
                NewFile copy = privateFile()) {
            StagedFile staged = StagedFile.find(tree, transfer, layout.grantee().account());
            staged.copyTo(copy.content());
            BackgroundDigest digest = new BackgroundDigest(copy.content());
            long bytes = copy.content().size();
            ImageInfo image = images.validate(copy.content().position(0));
            String sha256 = digest.await();

            Destination destination = new Destination(tree, approved, layout, drafts, request.getOverwrite());
            destination.plan();
            destination.prepare(progress::changed);
            progress.prepared();
            destination.write(copy.content());

            noteFormat(image, transfer.destination(), progress);
            unstage(staged, progress);
            return new Artifact(
                    transfer.destination().toString(),
                    image.format().word(),
                    image.width(),
                    image.height(),
                    bytes,
                    sha256);
        } catch (IOException e) {
            throw Refusal.of(
                            Code.PREPARE_FAILED,
                            "cannot publish " + transfer.destination() + ": " + e.getMessage(),
                            "put this right on the host, then send the request with a new id")
                    .at(transfer.writtenDestination(), transfer.destination())
                    .exception();
        }
    }

    private NewFile privateFile() throws IOException {
        try (Descriptor folder = Descriptor.openRoot(state)
                .orElseThrow(() -> new IOException("the state folder " + state + " is gone"))) {
            return NewFile.in(folder);
        }
    }

    private static void noteFormat(ImageInfo image, AbsolutePath destination, PublishProgress progress) {
        if (!image.format().fitsName(destination.name())) {
            String message = "the image is %s, which the name %s does not say"
                    .formatted(image.format().word(), destination.name());
            progress.notice(NoticeCode.FORMAT_DIFFERS.notice(message, destination));
        }
    }

    /** The image is published by now, so nothing here may refuse. */
    private static void unstage(StagedFile staged, PublishProgress progress) {
        try {
            if (!staged.removeIfUnchanged()) {
                progress.notice(NoticeCode.SOURCE_KEPT.notice(
                        "the staged file has changed since it was copied, so it stays", staged.path()));
            }
        } catch (IOException e) {
            progress.notice(NoticeCode.SOURCE_KEPT.notice("the staged file stays: " + e.getMessage(), staged.path()));
        }
    }
}
