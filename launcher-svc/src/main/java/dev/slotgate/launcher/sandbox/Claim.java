package dev.slotgate.launcher.sandbox;

import dev.slotgate.hostfs.CheckedPath;
import dev.slotgate.schemas.AbsolutePath;
import org.jspecify.annotations.Nullable;

/**
 * A reason to put something at a path of a step's root. Claims sort parents first, and at one path by precedence.
 *
 * @param checked the host's inode that the claim is about, if any
 */
record Claim(
        Role role,
        AbsolutePath path,
        Content content,
        Exposure exposure,
        @Nullable CheckedPath checked) implements Comparable<Claim> {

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
        PASSAGE
    }

    static Claim bind(Role role, CheckedPath source, Exposure exposure) {
        return new Claim(role, source.path(), new Content.Bind(source, false), exposure, source);
    }

    static Claim publicTree(CheckedPath source) {
        return new Claim(Role.SYSTEM, source.path(), new Content.Bind(source, true), Exposure.READ, source);
    }

    static Claim system(AbsolutePath path, Content content, Exposure exposure) {
        return new Claim(Role.SYSTEM, path, content, exposure, null);
    }

    static Claim blocked(CheckedPath path) {
        return new Claim(Role.BLOCKED, path.path(), Content.mask(path.directory()), Exposure.NONE, path);
    }

    static Claim hidden(CheckedPath path) {
        Content cover = path.directory() ? Content.SCAFFOLD : Content.mask(false);
        return new Claim(Role.HIDDEN, path.path(), cover, Exposure.NONE, path);
    }

    /** The same place, with none of the host's content. */
    Claim emptied(Content empty) {
        return new Claim(role, path, empty, Exposure.NONE, checked);
    }

    boolean isBind() {
        return content instanceof Content.Bind;
    }

    boolean isPublicTree() {
        return content instanceof Content.Bind bind && bind.isPublic();
    }

    Layout.Origin origin() {
        if (!isBind() || exposure == Exposure.DEVICE) {
            return Layout.Origin.SANDBOX;
        }
        return role == Role.SYSTEM ? Layout.Origin.SYSTEM : Layout.Origin.HOST;
    }

    boolean isWritableBind() {
        return isBind() && exposure == Exposure.WRITE;
    }

    @Override
    public int compareTo(Claim other) {
        int order = path.compareTo(other.path);
        return order != 0 ? order : role.compareTo(other.role);
    }
}
