package dev.slotgate.policy.paths;

import static dev.slotgate.policy.Names.quote;

import dev.slotgate.events.Approved;
import dev.slotgate.events.Area;
import dev.slotgate.events.Place;
import dev.slotgate.events.Request;
import dev.slotgate.policy.FolderNames;
import dev.slotgate.policy.Policy;
import dev.slotgate.policy.format.Sizes;
import dev.slotgate.schemas.AbsolutePath;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Keyword;
import dev.slotgate.schemas.Kind;
import dev.slotgate.schemas.PathPattern;
import dev.slotgate.schemas.Refusal;
import dev.slotgate.schemas.RefusedException;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Turns the paths of one owner's request into the places that a host enforces. Each is judged by its canonical
 * spelling, so all spellings decide alike. Links are the host's concern: it follows none below a place's root.
 */
public final class PathRules {
    private final Policy policy;
    private final @Nullable String owner;

    private record Named(String field, String written, AbsolutePath path) {
        RefusedException refuse(Code code, String why, String fix) {
            return Refusal.of(code, field + " " + path + " " + why, fix)
                    .at(written, path)
                    .exception();
        }
    }

    @FunctionalInterface
    private interface Rule {
        Place apply(Named named) throws RefusedException;
    }

    public PathRules(Policy policy, @Nullable String owner) {
        this.policy = policy;
        this.owner = owner;
    }

    /** Starts an approval with the request's places, in the order written and each path once. */
    public Approved.Builder places(Request request) throws RefusedException {
        Place cwd = one("cwd", request.getCwd(), this::reachable);
        Place outputDir = one("outputDir", request.getOutputDir(), this::grant);
        Map<AbsolutePath, Place> write = all("write", request.getWrite(), this::grant);
        Map<AbsolutePath, Place> read = all("read", request.getRead(), this::grant);
        Map<AbsolutePath, Place> blocked = all("blocked", request.getBlocked(), this::inRoot);
        Map<AbsolutePath, Place> readOnly = all("readOnly", request.getReadOnly(), this::inRoot);
        if (outputDir != null) {
            AbsolutePath folder = AbsolutePath.of(outputDir.getPath());
            checkOutputs(request.getOutputs(), folder);
            write.putIfAbsent(folder, outputDir);
        }
        read.keySet().removeAll(write.keySet());
        boolean publishes = Keyword.of(Kind.class, request.getKind()) == Kind.PUBLISH;
        Place destination = one("destination", publishes ? request.getDestination() : null, named -> {
            checkGranted(named, write);
            checkUnrestricted(named, "blocked", blocked);
            checkUnrestricted(named, "readOnly", readOnly);
            return reachable(named);
        });
        return Approved.newBuilder()
                .setCwd(cwd == null ? outputDir : cwd)
                .setRead(List.copyOf(read.values()))
                .setWrite(List.copyOf(write.values()))
                .setBlocked(List.copyOf(blocked.values()))
                .setReadOnly(List.copyOf(readOnly.values()))
                .setOutputDir(outputDir)
                .setDestination(destination);
    }

    private @Nullable Place one(String field, @Nullable String written, Rule rule) throws RefusedException {
        return written == null ? null : rule.apply(resolve(field, written));
    }

    private Map<AbsolutePath, Place> all(String field, List<String> paths, Rule rule) throws RefusedException {
        Map<AbsolutePath, Place> places = new LinkedHashMap<>();
        for (String written : paths) {
            Named named = resolve(field, written);
            places.putIfAbsent(named.path(), rule.apply(named));
        }
        return places;
    }

    private Named resolve(String field, String written) throws RefusedException {
        AbsolutePath path = policy.workspace().resolve(written);
        Sizes.checkPath("a path in " + field + ", made absolute,", path.toString());
        return new Named(field, written, path);
    }

    private Place grant(Named named) throws RefusedException {
        Place place = reachable(named);
        if (holdsSeveralOwners(named.path())) {
            throw named.refuse(
                    Code.GRANT_TOO_WIDE,
                    "holds the folders of several users",
                    "grant only the folders below it that the step needs");
        }
        return place;
    }

    private boolean holdsSeveralOwners(AbsolutePath path) {
        return !policy.isPersonal()
                && (policy.usersFolder().isWithin(path)
                        || FolderNames.SLOT_AREAS.stream()
                                .anyMatch(
                                        area -> policy.slotRoot().resolve(area).isWithin(path)));
    }

    private Place reachable(Named named) throws RefusedException {
        Place place = inRoot(named);
        Holder holder = Holder.of(named.path(), policy);
        if (holder instanceof Holder.User user && !user.name().equals(owner)) {
            throw named.refuse(
                    Code.GRANT_FOREIGN,
                    "belongs to " + user.name() + ", and this request "
                            + (owner == null ? "has no owner" : "to " + owner),
                    owner == null
                            ? "name the owner with user or slot, or use a shared folder"
                            : "use a shared folder, or one in " + policy.tree(owner));
        }
        if (holder instanceof Holder.UnlistedSlot slot) {
            throw named.refuse(
                    Code.GRANT_FOREIGN,
                    "belongs to the slot " + quote(slot.name()) + ", which the policy does not list",
                    "use a shared folder, or one of the owner's own");
        }
        return place;
    }

    private Place inRoot(Named named) throws RefusedException {
        AbsolutePath root = policy.roots().stream()
                .filter(named.path()::isWithin)
                .max(Comparator.comparingInt(AbsolutePath::depth))
                .orElseThrow(() -> named.refuse(
                        Code.PATH_OUTSIDE_ROOTS,
                        "lies outside the policy's roots",
                        "use a path in one of "
                                + policy.roots().stream().map(String::valueOf).collect(Collectors.joining(", "))
                                + ", or add its folder to hostRoots"));
        return new Place(named.written(), named.path().toString(), root.toString(), area(named.path(), root));
    }

    private Area area(AbsolutePath path, AbsolutePath root) {
        if (policy.hostRoots().contains(root)) {
            return Area.HOST;
        }
        return Holder.of(path, policy) instanceof Holder.User user
                        && user.name().equals(owner)
                ? Area.OWN
                : Area.SHARED;
    }

    private static void checkOutputs(List<String> outputs, AbsolutePath folder) throws RefusedException {
        for (String output : outputs) {
            AbsolutePath path = folder.resolve(output);
            if (output.startsWith("/") || !path.isBelow(folder)) {
                throw Refusal.of(
                                Code.INVALID_REQUEST,
                                "outputs holds " + quote(output) + ", which is not a relative name inside outputDir",
                                "name each output relative to " + folder)
                        .at(output, path)
                        .exception();
            }
        }
    }

    /** Strictly below a grant, because publishing replaces an entry of the destination's folder. */
    private static void checkGranted(Named destination, Map<AbsolutePath, Place> write) throws RefusedException {
        if (write.keySet().stream().noneMatch(destination.path()::isBelow)) {
            throw destination.refuse(
                    Code.DESTINATION_NOT_GRANTED,
                    "lies under none of the request's write grants",
                    "add its folder to write, or publish under a folder that is there");
        }
    }

    private static void checkUnrestricted(Named destination, String field, Map<AbsolutePath, Place> restricted)
            throws RefusedException {
        for (Place place : restricted.values()) {
            if (PathPattern.of(place).covers(destination.path())) {
                throw destination.refuse(
                        Code.DESTINATION_NOT_GRANTED,
                        "is covered by the " + field + " path " + place.getPath(),
                        "publish elsewhere, or remove that path from " + field);
            }
        }
    }
}
