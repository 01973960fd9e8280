package dev.slotgate.launcher.tracing;

import dev.slotgate.hostagent.Job;
import dev.slotgate.hostfs.CheckedPath;
import dev.slotgate.hostfs.UnixAccount;
import dev.slotgate.launcher.sandbox.Reach;
import dev.slotgate.launcher.sandbox.Step;
import dev.slotgate.launcher.sandbox.View;
import dev.slotgate.policy.Policy;
import dev.slotgate.schemas.AbsolutePath;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a failed call is judged against: the step as it was really confined, and the policy that a fix must pass. */
public record Scene(
        Step step, Reach reach, Policy policy, @Nullable String owner) {
    public static Scene of(Job job, Step step) {
        return new Scene(step, new Reach(step), job.policy(), job.approved().getOwner());
    }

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
        return policy.roots().stream().anyMatch(root -> !root.equals(AbsolutePath.ROOT) && path.isWithin(root));
    }

    /** Whether the step sees the path only because every step does, as with /etc and /usr. */
    boolean isTheSystems(AbsolutePath path) {
        return !isUnderARoot(path) && covering(grants(false), path).isEmpty() && reach.allowsReading(path);
    }

    static Optional<AbsolutePath> covering(List<CheckedPath> places, AbsolutePath path) {
        return places.stream()
                .filter(place -> path.isWithin(place.path()) || path.isWithin(place.realPath()))
                .map(CheckedPath::path)
                .findFirst();
    }
}
