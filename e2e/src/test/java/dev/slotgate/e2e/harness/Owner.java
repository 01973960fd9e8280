package dev.slotgate.e2e.harness;

import java.nio.file.Path;

/** A numeric user and group. None of the tests' accounts is in {@code /etc/passwd}. */
public record Owner(int uid, int gid) {
    public static final int SHARED_GID = 61001;

    public static final Owner ROOT = new Owner(0, 0);
    public static final Owner CALLER = caller();
    /** Without root, nobody but the caller can be the app account. */
    public static final Owner SERVICE = isRoot() ? new Owner(61000, 61000) : CALLER;
    /** The service, in the group that it shares with the slots where there can be any. */
    public static final Owner SHARED = isRoot() ? SERVICE.inGroup(SHARED_GID) : CALLER;

    public static final Owner SLOT08 = new Owner(61008, 61008);
    public static final Owner SLOT09 = new Owner(61009, 61009);
    /** An ordinary account that no policy names. */
    public static final Owner STRANGER = new Owner(61500, 61500);

    public static boolean isRoot() {
        return CALLER.uid == 0;
    }

    public Owner inGroup(int group) {
        return new Owner(uid, group);
    }

    private static Owner caller() {
        // UnixSystem would report uid 0 for an account that has no entry in /etc/passwd.
        return Tree.entry(Path.of("/proc/self/.")).owner();
    }
}
