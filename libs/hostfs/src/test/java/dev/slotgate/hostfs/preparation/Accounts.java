package dev.slotgate.hostfs.preparation;

import dev.slotgate.hostfs.UnixAccount;
import java.util.List;

final class Accounts {
    static final long SERVICE = 61000;
    static final long SHARED = 61001;
    static final long SLOT = 61008;
    static final Grantee AS_SLOT =
            new Grantee(new UnixAccount("slot08", SLOT, SLOT, List.of(SHARED)), SERVICE, SLOT, SHARED);
    static final Grantee AS_APP =
            new Grantee(new UnixAccount("app", SERVICE, SERVICE, List.of(SHARED)), SERVICE, SLOT, SHARED);
    static final String NEEDS_ROOT = "giving folders to other accounts needs root";

    private Accounts() {}
}
