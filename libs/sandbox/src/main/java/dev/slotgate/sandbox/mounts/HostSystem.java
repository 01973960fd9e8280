package dev.slotgate.sandbox.mounts;

import dev.slotgate.hostfs.Credentials;
import dev.slotgate.hostfs.UnixAccount;
import dev.slotgate.schemas.AbsolutePath;
import dev.slotgate.schemas.RefusedException;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One look at what the host gives to every step. Steps that start close together share one.
 *
 * @param privateSettings to be hidden, unless they are granted
 */
public record HostSystem(
        List<MountClaim> claims,
        List<AbsolutePath> privateSettings,
        AccountFiles accounts,
        NameFiles names,
        LinkedSettings linkedSettings,
        long lookedAt) {
    private static final Duration FRESH = Duration.ofSeconds(1);
    private static final boolean AS_ROOT = Credentials.process().uid() == 0;

    private static volatile @Nullable HostSystem latest;

    public static HostSystem now() throws IOException, RefusedException {
        List<MountClaim> claims = SystemPaths.ofHost();
        HostSystem last = latest;
        HostSystem system = new HostSystem(
                AS_ROOT ? PublicTrees.forAnyAccount(claims) : claims,
                AS_ROOT ? List.of() : PublicTrees.privateIn(SystemPaths.ETC, folder -> true),
                AccountFiles.ofHost(),
                NameFiles.ofHost(),
                LinkedSettings.ofHost(last == null ? null : last.linkedSettings),
                System.nanoTime());
        latest = system;
        return system;
    }

    public static HostSystem recent() throws IOException, RefusedException {
        HostSystem system = latest;
        return system != null && System.nanoTime() - system.lookedAt < FRESH.toNanos() ? system : now();
    }

    List<MountClaim> claimsFor(UnixAccount account) throws IOException, RefusedException {
        boolean hasRootsIds = account.uid() == 0 || account.isIn(0);
        return AS_ROOT && hasRootsIds ? PublicTrees.forRoot(SystemPaths.ofHost()) : claims;
    }
}
