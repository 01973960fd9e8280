package dev.slotgate.policy;

import java.util.List;

/** The app account, which owns the workspace. {@code groups} are its supplementary groups. */
public record ServiceAccount(long uid, long gid, List<Long> groups) {
    public ServiceAccount {
        groups = groups.stream().distinct().sorted().toList();
    }
}
