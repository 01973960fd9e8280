package dev.slotgate.sandbox.mounts;

import dev.slotgate.hostfs.CheckedPath;
import dev.slotgate.hostfs.Links;
import dev.slotgate.schemas.AbsolutePath;
import org.jspecify.annotations.Nullable;

/**
 * A reason to put something at a path of a step's root. Claims sort parents first, and at one path by precedence.
 *
 * @param checked the host's inode that the claim is about, if any
 */
record MountClaim(
        Role role,
        AbsolutePath path,
        MountContent content,
        MountRights rights,
        @Nullable CheckedPath checked) implements Comparable<MountClaim> {

    /** In order of precedence. */
    enum Role {
        BLOCKED,
        HIDDEN,
        READ_ONLY,
        WRITE,
        READ,
        SYSTEM,
        PIN,
        VISIBLE,
        CWD,
        /** Something of the sandbox's own, where the host's files are not shown. */
        FILLER,
        PASSAGE
    }

    static MountClaim bind(Role role, CheckedPath source, MountRights rights) {
        return new MountClaim(role, source.path(), new MountContent.Bind(source, false), rights, source);
    }

    static MountClaim publicTree(CheckedPath source) {
        return new MountClaim(
                Role.SYSTEM, source.path(), new MountContent.Bind(source, true), MountRights.READ, source);
    }

    static MountClaim system(AbsolutePath path, MountContent content, MountRights rights) {
        return new MountClaim(Role.SYSTEM, path, content, rights, null);
    }

    static MountClaim link(Links.Link link) {
        return system(link.path(), new MountContent.Link(link.text()), MountRights.NONE)
                .as(Role.FILLER);
    }

    MountClaim as(Role other) {
        return new MountClaim(other, path, content, rights, checked);
    }

    static MountClaim blocked(CheckedPath path) {
        return new MountClaim(Role.BLOCKED, path.path(), MountContent.mask(path.directory()), MountRights.NONE, path);
    }

    static MountClaim hidden(CheckedPath path) {
        MountContent cover = path.directory() ? MountContent.SCAFFOLD : MountContent.mask(false);
        return new MountClaim(Role.HIDDEN, path.path(), cover, MountRights.NONE, path);
    }

    /** The same place, with none of the host's content. */
    MountClaim emptied(MountContent empty) {
        return new MountClaim(role, path, empty, MountRights.NONE, checked);
    }

    boolean isBind() {
        return content instanceof MountContent.Bind;
    }

    boolean isPublicTree() {
        return content instanceof MountContent.Bind bind && bind.isPublic();
    }

    MountLayout.Origin origin() {
        if (!isBind() || rights == MountRights.DEVICE) {
            return MountLayout.Origin.SANDBOX;
        }
        return role == Role.SYSTEM ? MountLayout.Origin.SYSTEM : MountLayout.Origin.HOST;
    }

    boolean isWritableBind() {
        return isBind() && rights == MountRights.WRITE;
    }

    @Override
    public int compareTo(MountClaim other) {
        int order = path.compareTo(other.path);
        return order != 0 ? order : role.compareTo(other.role);
    }
}
