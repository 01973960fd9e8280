package dev.slotgate.sandbox.mounts;

import dev.slotgate.hostfs.Credentials;
import dev.slotgate.hostfs.UnixAccount;
import dev.slotgate.schemas.AbsolutePath;
import dev.slotgate.schemas.RefusedException;
import java.io.IOException;
import java.util.List;

/**
 * One look at what the host gives to every step.
 *
 * @param privateSettings to be hidden, unless they are granted
 */
record HostSystem(
        List<MountClaim> claims,
        List<AbsolutePath> privateSettings,
        AccountFiles accounts,
        LinkedSettings linkedSettings) {
    private static final boolean AS_ROOT = Credentials.process().uid() == 0;

    static HostSystem now() throws IOException, RefusedException {
        List<MountClaim> claims = SystemPaths.ofHost();
        return new HostSystem(
                AS_ROOT ? PublicTrees.forAnyAccount(claims) : claims,
                AS_ROOT ? List.of() : PublicTrees.privateIn(SystemPaths.ETC, folder -> true),
                AccountFiles.ofHost(),
                LinkedSettings.ofHost());
    }

    List<MountClaim> claimsFor(UnixAccount account) throws IOException, RefusedException {
        boolean hasRootsIds = account.uid() == 0 || account.isIn(0);
        return AS_ROOT && hasRootsIds ? PublicTrees.forRoot(SystemPaths.ofHost()) : claims;
    }
}
