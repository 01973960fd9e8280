package dev.slotgate.policy;

/** The Unix account that runs one user's steps. It needs no entry in the host's /etc/passwd. */
public record Slot(String name, String user, long uid, long gid) {}
