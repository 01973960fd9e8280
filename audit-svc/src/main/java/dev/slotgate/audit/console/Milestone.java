package dev.slotgate.audit.console;

import dev.slotgate.audit.store.Attempt;
import dev.slotgate.audit.store.Trace;
import dev.slotgate.events.Approved;
import dev.slotgate.events.Attached;
import dev.slotgate.events.AuditEvent;
import dev.slotgate.events.Decision;
import dev.slotgate.events.Denial;
import dev.slotgate.events.Refused;
import dev.slotgate.events.Result;
import dev.slotgate.events.Stage;
import dev.slotgate.events.Status;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One line of a request's timeline. */
public record Milestone(Instant time, String title, String detail, boolean bad) {
    private static final int DENIALS_NAMED = 5;

    static List<Milestone> of(Trace trace) {
        Attempt attempt = trace.attempt();
        List<Milestone> all = new ArrayList<>();
        attempt.decision().map(Milestone::decided).ifPresent(all::add);
        AuditEvent enforced = attempt.enforced();
        if (enforced != null) {
            String detail = count(attempt.grants().size(), "grant") + ", "
                    + count(attempt.changes().size(), "mode change");
            all.add(new Milestone(enforced.getTime(), "Prepared", detail, false));
        }
        all.addAll(denied(trace.denials().items()));
        for (AuditEvent event : trace.attachments()) {
            Attached attached = Objects.requireNonNull(event.getAttached());
            String detail = attached.getAction() + " by " + attached.getPeer();
            all.add(new Milestone(event.getTime(), "Terminal reached", detail, false));
        }
        attempt.result().map(Milestone::finished).ifPresent(all::add);
        all.sort(Comparator.comparing(Milestone::time));
        return all;
    }

    public Duration after(Milestone first) {
        return Duration.between(first.time(), time);
    }

    private static Milestone decided(Decision decision) {
        if (decision.getVerdict() instanceof Refused refused) {
            return new Milestone(
                    decision.getRequestedAt(),
                    "Sent and refused",
                    refused.getDenial().getCode(),
                    true);
        }
        String account = ((Approved) decision.getVerdict()).getAccount().getName();
        return new Milestone(
                decision.getRequestedAt(), "Sent and approved", "as " + account + " on " + decision.getHost(), false);
    }

    private static List<Milestone> denied(List<Denial> denials) {
        List<Denial> onHost = denials.stream()
                .filter(denial -> denial.getStage() != Stage.ADMISSION)
                .toList();
        List<Milestone> named = onHost.stream()
                .limit(DENIALS_NAMED)
                .map(denial ->
                        new Milestone(denial.getTime(), "Denied", words(denial.getCode(), denial.getPath()), true))
                .collect(Collectors.toCollection(ArrayList::new));
        if (onHost.size() > DENIALS_NAMED) {
            named.add(new Milestone(onHost.get(DENIALS_NAMED).getTime(), "Denied", "more, listed below", true));
        }
        return named;
    }

    private static Milestone finished(Result result) {
        String exit = result.getExitCode() == null ? null : "exit " + result.getExitCode();
        String detail = words(result.getStatus().name(), result.getCode(), exit);
        return new Milestone(result.getTime(), "Finished", detail, result.getStatus() != Status.SUCCEEDED);
    }

    private static String words(@Nullable String... parts) {
        return Stream.of(parts).filter(Objects::nonNull).collect(Collectors.joining(" · "));
    }

    private static String count(int number, String thing) {
        return number + " " + thing + (number == 1 ? "" : "s");
    }
}
