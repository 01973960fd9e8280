package dev.slotgate.sandbox.denials;

import dev.slotgate.hostfs.CheckedPath;
import dev.slotgate.hostfs.UnixAccount;
import dev.slotgate.policy.Expectation;
import dev.slotgate.policy.Policy;
import dev.slotgate.sandbox.mounts.EffectiveAccess;
import dev.slotgate.sandbox.mounts.View;
import dev.slotgate.sandbox.network.NameTable;
import dev.slotgate.sandbox.step.Step;
import dev.slotgate.schemas.AbsolutePath;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a failed call is judged against: the step as it was really confined, and the policy that a fix must pass.
 *
 * @param within for a command that has joined a step, the id of that launch
 */
public record DenialContext(
        Step step,
        EffectiveAccess access,
        Policy policy,
        @Nullable String owner,
        NameTable names,
        BooleanSupplier egressIsLost,
        List<AbsolutePath> missingGrants,
        List<Expectation> expectations,
        @Nullable String within) {
    UnixAccount account() {
        return step.account();
    }

    View view() {
        return step.view();
    }

    List<CheckedPath> grants(boolean writing) {
        return writing
                ? view().write()
                : Stream.concat(view().write().stream(), view().read().stream()).toList();
    }

    boolean isUnderARoot(AbsolutePath path) {
        return rootOf(path).isPresent();
    }

    Optional<AbsolutePath> rootOf(AbsolutePath path) {
        return policy.roots().stream()
                .filter(root -> !root.equals(AbsolutePath.ROOT) && path.isWithin(root))
                .max(Comparator.comparingInt(AbsolutePath::depth));
    }

    /** Whether the step sees the path only because every step does, as with /etc and /usr. */
    boolean isTheSystems(AbsolutePath path) {
        return !isUnderARoot(path) && covering(grants(false), path).isEmpty() && access.allowsReading(path);
    }

    static Optional<AbsolutePath> covering(List<CheckedPath> places, AbsolutePath path) {
        return places.stream()
                .filter(place -> path.isWithin(place.path()) || path.isWithin(place.realPath()))
                .map(CheckedPath::path)
                .findFirst();
    }
}
