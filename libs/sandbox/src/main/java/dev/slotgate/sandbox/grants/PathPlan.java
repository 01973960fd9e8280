package dev.slotgate.sandbox.grants;

import dev.slotgate.events.Notice;
import dev.slotgate.events.Place;
import dev.slotgate.hostfs.Descriptor;
import dev.slotgate.hostfs.HostTree;
import dev.slotgate.hostfs.Obstacle;
import dev.slotgate.hostfs.folders.OwnerLayout;
import dev.slotgate.hostfs.preparation.Preparation;
import dev.slotgate.schemas.AbsolutePath;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.NoticeCode;
import dev.slotgate.schemas.Refusal;
import dev.slotgate.schemas.RefusedException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Everything about a request's paths that can be settled without changing the host. Making one may refuse. */
final class PathPlan {
    private final HostTree tree;
    private final RequestedPaths requested;
    private final String account;
    private final Preparation preparation;
    private final List<Notice> notices = new ArrayList<>();

    private PathPlan(HostTree tree, RequestedPaths requested) {
        this.tree = tree;
        this.requested = requested;
        this.account = requested.layout().grantee().account().name();
        this.preparation = new Preparation(tree, requested.layout().grantee());
    }

    static PathPlan of(HostTree tree, RequestedPaths requested) throws IOException, RefusedException {
        PathPlan plan = new PathPlan(tree, requested);
        plan.refuseLinks();
        plan.requireEnforceable(Restriction.BLOCKED);
        plan.requireEnforceable(Restriction.READ_ONLY);
        plan.provideLayout();
        plan.planWriteGrants();
        plan.requireCwd();
        return plan;
    }

    Preparation preparation() {
        return preparation;
    }

    List<Notice> notices() {
        return notices;
    }

    private void refuseLinks() throws IOException, RefusedException {
        Places cwd = new Places(requested.cwd().stream().toList());
        for (Places places :
                List.of(requested.write(), requested.read(), requested.blocked(), requested.readOnly(), cwd)) {
            for (Place place : places.all()) {
                tree.walk(place);
            }
        }
    }

    /** A restriction is a mount, and a mount needs something to cover. */
    private void requireEnforceable(Restriction field) throws IOException, RefusedException {
        for (Place place : field.in(requested).all()) {
            AbsolutePath path = Places.path(place);
            Optional<AbsolutePath> grant = requested.write().covering(path);
            if (grant.isPresent() && tree.walk(place).target().isEmpty()) {
                throw Refusal.of(
                                Code.BLOCK_UNENFORCEABLE,
                                "the %s path %s does not exist, and the write grant %s would let the step create it"
                                        .formatted(field, path, grant.get()),
                                "create it before the launch, or narrow the write grant")
                        .at(place.getWritten(), path)
                        .exception();
            }
        }
    }

    private void provideLayout() throws IOException, RefusedException {
        for (OwnerLayout.Folder folder : requested.layout().owned().folders()) {
            preparation.provide(folder.place(), folder.ownership());
        }
    }

    private void planWriteGrants() throws IOException, RefusedException {
        for (Place place : requested.write().all()) {
            AbsolutePath path = Places.path(place);
            Optional<Obstacle> obstacle =
                    restriction(Restriction.BLOCKED, path).or(() -> restriction(Restriction.READ_ONLY, path));
            if (obstacle.isEmpty()) {
                obstacle = preparation.grant(place);
            }
            if (requested.isOutputDir(place)) {
                requireOutputDir(requested.outputDir().orElseThrow(), obstacle);
            }
            obstacle.ifPresent(found -> notices.add(NoticeCode.GRANT_NOT_WRITABLE.notice(
                    "%s cannot write %s: %s; %s".formatted(account, path, found.reason(), found.fix()), path)));
        }
    }

    private void requireOutputDir(Place place, Optional<Obstacle> obstacle) throws IOException, RefusedException {
        Optional<Descriptor> found = tree.walk(place).target();
        if (found.isPresent() && !found.get().status().isFolder()) {
            throw preparation.failure(place, Obstacle.notAFolder(found.get()));
        }
        if (obstacle.isPresent()) {
            throw preparation.failure(place, obstacle.get());
        }
    }

    private void requireCwd() throws IOException, RefusedException {
        Place cwd = requested.cwd().or(requested.layout()::home).orElse(null);
        if (cwd == null) {
            return;
        }
        Optional<Obstacle> obstacle = restriction(Restriction.BLOCKED, Places.path(cwd));
        if (obstacle.isEmpty() && requested.cwd().isPresent()) {
            obstacle = preparation.obstacleToEntering(cwd);
        }
        if (obstacle.isPresent()) {
            throw cwdUnavailable(cwd, account, obstacle.get());
        }
    }

    static RefusedException cwdUnavailable(Place cwd, String account, Obstacle obstacle) {
        String message = "%s cannot work in %s: %s".formatted(account, cwd.getPath(), obstacle.reason());
        return obstacle.blame(Refusal.of(Code.CWD_UNAVAILABLE, message, obstacle.fix()))
                .at(cwd.getWritten(), Places.path(cwd))
                .exception();
    }

    private Optional<Obstacle> restriction(Restriction field, AbsolutePath path) {
        return field.in(requested)
                .covering(path)
                .map(cover -> new Obstacle(
                        "the request lists %s as %s".formatted(cover, field),
                        "take it out of " + field + ", or choose another path",
                        null));
    }
}
