package dev.slotgate.policy;

import java.util.List;

/** The fixed folder names below the workspace and the slot root. */
public final class FolderNames {
    public static final String USERS = "_users";
    public static final String RUN = "run";
    public static final String STATE = "state";
    public static final String HOME = "home";

    /** The children of the slot root that hold one folder for each slot. */
    public static final List<String> SLOT_AREAS = List.of(RUN, STATE, HOME);

    private FolderNames() {}
}
