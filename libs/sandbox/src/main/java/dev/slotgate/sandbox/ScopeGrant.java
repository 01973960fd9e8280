package dev.slotgate.sandbox;

import dev.slotgate.events.Approved;
import dev.slotgate.events.Area;
import dev.slotgate.events.Place;
import dev.slotgate.hostfs.HostFiles;
import dev.slotgate.policy.BrowserScope;
import dev.slotgate.sandbox.grants.OpenGrants;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Refusal;
import dev.slotgate.schemas.RefusedException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The browser scope of a launch with {@code connection}. The folder is all that the launcher and artifact-svc share: a
 * scope is open while it stands there, so its end is noticed even if either service has restarted meanwhile.
 */
final class ScopeGrant {
    private ScopeGrant() {}

    static Optional<BrowserScope> of(ApprovedLaunch launch) {
        return Optional.ofNullable(launch.request().getConnection())
                .map(connection -> BrowserScope.of(
                        launch.policy(),
                        Objects.requireNonNull(launch.approved().getOwner()),
                        connection));
    }

    /** The launch's approval, with the scope's whole folder as a write grant, so that staging can be made again. */
    static Approved addedTo(ApprovedLaunch launch) throws RefusedException {
        BrowserScope scope = of(launch).orElse(null);
        if (scope == null) {
            return launch.approved();
        }
        if (HostFiles.at(scope.dir()).isEmpty()) {
            throw Refusal.of(
                            Code.SCOPE_NOT_OPEN,
                            launch.approved().getOwner() + " has no open scope for the connection \""
                                    + launch.request().getConnection() + "\"",
                            "send open-scope for that connection, and await its result")
                    .at(scope.name(), scope.dir())
                    .exception();
        }
        Place folder = new Place(
                scope.name(),
                scope.dir().toString(),
                launch.policy().scopeRoot().toString(),
                Area.HOST);
        List<Place> write = Stream.concat(launch.approved().getWrite().stream(), Stream.of(folder))
                .toList();
        return Approved.newBuilder(launch.approved()).setWrite(write).build();
    }

    /** False once the folder that the step was granted is no longer the scope's. */
    static boolean isStillOpen(BrowserScope scope, OpenGrants grants) {
        return grants.write().stream()
                .anyMatch(grant -> grant.path().equals(scope.dir())
                        && HostFiles.at(grant.realPath()).filter(grant::is).isPresent());
    }
}
