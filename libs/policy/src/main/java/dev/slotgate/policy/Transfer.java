package dev.slotgate.policy;

import static java.util.Objects.requireNonNull;

import dev.slotgate.events.Request;
import dev.slotgate.schemas.AbsolutePath;
import dev.slotgate.schemas.Refusal;
import java.util.function.UnaryOperator;

/** The two ends of a publish request, each as it was written and as it resolves lexically. */
public record Transfer(
        BrowserScope scope,
        String writtenSource,
        AbsolutePath source,
        String writtenDestination,
        AbsolutePath destination) {

    /** The request must be a well-formed publish. */
    public static Transfer of(Request request, Policy policy, String owner) {
        BrowserScope scope = BrowserScope.of(policy, owner, requireNonNull(request.getConnection()));
        String source = requireNonNull(request.getSource());
        String destination = requireNonNull(request.getDestination());
        return new Transfer(
                scope,
                source,
                scope.staging().resolve(source),
                destination,
                policy.workspace().resolve(destination));
    }

    /**
     * Has a refusal name both ends. One that names no path is about the source. One that is about a third path, such as
     * a grant, keeps it, and has the destination in its message.
     */
    public Refusal naming(Refusal refusal, UnaryOperator<AbsolutePath> resolve) {
        AbsolutePath from = resolve.apply(source);
        AbsolutePath to = resolve.apply(destination);
        if (refusal.path() == null) {
            return refusal.at(writtenSource, from).withOther(writtenDestination, to);
        }
        Refusal named = writtenDestination.equals(refusal.path())
                ? refusal.at(writtenDestination, to)
                : refusal.withMessage(refusal.message() + "; nothing was published to " + to);
        return named.withOther(writtenSource, from);
    }
}
