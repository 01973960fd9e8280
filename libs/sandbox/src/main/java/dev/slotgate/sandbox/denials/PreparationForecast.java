package dev.slotgate.sandbox.denials;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slotgate.events.BlockedAt;
import dev.slotgate.hostfs.Credentials;
import dev.slotgate.hostfs.Descriptor;
import dev.slotgate.hostfs.FileStatus;
import dev.slotgate.hostfs.HostFiles;
import dev.slotgate.hostfs.Ownership;
import dev.slotgate.hostfs.Permission;
import dev.slotgate.sandbox.calls.Barrier;
import dev.slotgate.sandbox.calls.FailedCall;
import dev.slotgate.sandbox.calls.Need;
import dev.slotgate.sandbox.calls.Operation;
import dev.slotgate.sandbox.calls.Target;
import dev.slotgate.schemas.AbsolutePath;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Text;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Corrects the kernel's answer to {@code explain} for what a launch would do first. Explain changes nothing, so the
 * kernel has judged folders that preparation would have created or repaired by the time a real step ran.
 */
public final class PreparationForecast {
    private record Inode(AbsolutePath path, Ownership ownership, boolean folder) {}

    private final DenialContext context;
    private final Map<AbsolutePath, Ownership> pending;
    private final List<AbsolutePath> readGrants;
    private final List<AbsolutePath> writeGrants;

    /**
     * @param pending each folder that preparation would create or change, as it would leave it
     * @param readGrants all of them, those that do not exist yet too
     * @param writeGrants likewise
     */
    public PreparationForecast(
            DenialContext context,
            Map<AbsolutePath, Ownership> pending,
            List<AbsolutePath> readGrants,
            List<AbsolutePath> writeGrants) {
        this.context = context;
        this.pending = pending;
        this.readGrants = readGrants;
        this.writeGrants = writeGrants;
    }

    /** The first folder on the way to the call's path that a launch would create or change. */
    public Optional<AbsolutePath> pendingFor(FailedCall call) {
        if (!(call.target() instanceof Target.File file)) {
            return Optional.empty();
        }
        AbsolutePath path = file.resolved().absolute();
        return pending.keySet().stream()
                .filter(path::isWithin)
                // What the sandbox hides stays hidden, whatever its mode becomes.
                .filter(folder -> isNew(folder) || !context.access().isStandIn(path))
                .sorted()
                .findFirst();
    }

    /**
     * The call as it would fail after preparation, or empty if it would not. The kernel is still asked about every
     * inode that would stay as it is.
     */
    public Optional<FailedCall> afterPreparation(FailedCall call) throws IOException {
        Target.File asked = (Target.File) call.target();
        AbsolutePath path = asked.resolved().absolute();
        boolean writing = asked.need() != Need.READ;
        if (wouldCreateOneAbove(path, writeGrants) || (!writing && wouldCreateOneAbove(path, readGrants))) {
            return Optional.empty();
        }
        List<Inode> way = way(path);
        Inode last = way.get(way.size() - 1);
        int missing = path.depth() - last.path().depth();
        boolean creating = writing && (missing > 0 || last.folder());
        Permission needed = creating ? Permission.FILL : writing ? Permission.WRITE : Permission.READ;

        Barrier barrier = null;
        for (Inode inode : way) {
            boolean passed = inode.folder() && (creating || !inode.path().equals(path));
            if (barrier == null && passed && !allows(inode, Permission.ENTER)) {
                barrier = barrier(inode, true);
            }
        }
        if (barrier == null && missing > 0 && (!creating || missing > 1 || !last.folder())) {
            return Optional.empty();
        }
        if (barrier == null && !allows(last, needed)) {
            barrier = barrier(last, false);
        }
        // The kernel asks the mount before the mode when it creates a file, and after it when it opens one.
        boolean readOnlyMount = writing
                && (barrier == null
                        || (creating && !barrier.onTheWay() && !context.access().allowsWriting(last.path())));
        FailedCall foreseen = new FailedCall(
                creating
                        ? Operation.CREATE
                        : writing ? Operation.WRITE : last.folder() && missing == 0 ? Operation.LIST : Operation.READ,
                readOnlyMount ? "EROFS" : "EACCES",
                call.program(),
                new Target.File(
                        asked.written(),
                        asked.resolved(),
                        creating ? Need.CREATE : writing ? Need.WRITE : Need.READ,
                        missing,
                        true,
                        barrier),
                null,
                1);
        // No kernel has refused this call, so without a cause there is no denial.
        return Optional.of(foreseen)
                .filter(hypothesis -> new Causes(context)
                        .of(hypothesis).stream()
                                .anyMatch(judged -> judged.finding() instanceof Cause.Denied denied
                                        && denied.code() != Code.UNEXPLAINED));
    }

    private boolean wouldCreateOneAbove(AbsolutePath path, List<AbsolutePath> grants) {
        return grants.stream().anyMatch(grant -> path.isWithin(grant) && pending.containsKey(grant) && isNew(grant));
    }

    /** What would exist from the path's root down to the path. The sandbox has folders of its own above a root. */
    private List<Inode> way(AbsolutePath path) throws IOException {
        int start = context.policy().roots().stream()
                .filter(path::isWithin)
                .max(Comparator.comparingInt(AbsolutePath::depth))
                .orElse(AbsolutePath.ROOT)
                .depth();
        List<Inode> way = new ArrayList<>();
        for (int depth = start; depth <= path.depth(); depth++) {
            Optional<Inode> inode = inode(new AbsolutePath(path.names().subList(0, depth)));
            if (inode.isEmpty()) {
                break;
            }
            way.add(inode.get());
        }
        if (way.isEmpty()) {
            throw new IOException("the root that holds " + path + " does not exist");
        }
        return way;
    }

    private Optional<Inode> inode(AbsolutePath path) throws IOException {
        Ownership planned = pending.get(path);
        if (planned != null) {
            return Optional.of(new Inode(path, planned, true));
        }
        Optional<Descriptor> found = Descriptor.openRoot(path);
        if (found.isEmpty()) {
            return Optional.empty();
        }
        try (Descriptor descriptor = found.get()) {
            FileStatus status = descriptor.status();
            return Optional.of(
                    new Inode(path, new Ownership(status.uid(), status.gid(), status.mode()), status.isFolder()));
        }
    }

    private boolean allows(Inode inode, Permission permission) throws IOException {
        if (pending.containsKey(inode.path())) {
            return inode.ownership().allows(context.account(), permission);
        }
        try (Descriptor descriptor = Descriptor.openRoot(inode.path())
                .orElseThrow(() -> new IOException(inode.path() + " has just been removed"))) {
            return Credentials.permit(context.account(), permission, descriptor);
        }
    }

    private static boolean isNew(AbsolutePath folder) {
        return HostFiles.at(folder.toString().getBytes(UTF_8)).isEmpty();
    }

    private static Barrier barrier(Inode inode, boolean onTheWay) {
        Ownership ownership = inode.ownership();
        return new Barrier(
                new BlockedAt(inode.path().toString(), ownership.uid(), ownership.gid(), Text.mode(ownership.mode())),
                onTheWay);
    }
}
