package dev.slotgate.cli;

import dev.slotgate.events.BlockedAt;
import dev.slotgate.events.Denial;
import dev.slotgate.events.ModeChange;
import dev.slotgate.events.Notice;
import dev.slotgate.events.Result;
import dev.slotgate.events.Stage;
import dev.slotgate.events.Status;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Text;
import java.io.PrintWriter;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Notices, denials and outcomes for people: a headline, then one fact a line. No text reaches the terminal raw. */
public final class ResultPrinter {
    private final PrintWriter out;

    public ResultPrinter(PrintWriter out) {
        this.out = out;
    }

    /** Notices, then denials, then why the request did not succeed, unless its exit code says it all. */
    public void explain(Result result) {
        result.getNotices().forEach(this::notice);
        boolean refused = result.getStatus() == Status.REFUSED;
        result.getDenials().stream()
                .filter(denial -> !refused || denial.getStage() == Stage.RUNTIME)
                .forEach(this::denial);
        if (result.getDenialsDropped() > 0) {
            line("slotgate: " + result.getDenialsDropped() + " more denied calls were counted but not recorded");
        }
        if (result.getStatus() != Status.SUCCEEDED && !isPlainExit(result)) {
            line("[%s] %s %s: %s"
                    .formatted(
                            result.getCode(),
                            Objects.requireNonNullElse(result.getKind(), "request"),
                            verb(result.getStatus()),
                            result.getMessage()));
        }
        if (refused) {
            result.getDenials().stream()
                    .filter(denial -> denial.getStage() != Stage.RUNTIME)
                    .forEach(this::facts);
        }
    }

    public void changes(Result result) {
        for (ModeChange change : result.getChanges()) {
            String before = change.getBefore() == null ? "new " : change.getBefore();
            line(before + " -> " + change.getAfter() + "  " + change.getPath());
        }
    }

    public void notice(Notice notice) {
        line(notice.getCode() + "  " + notice.getMessage());
        if (notice.getPath() != null && !notice.getMessage().contains(notice.getPath())) {
            fact("path", notice.getPath());
        }
    }

    public void denial(Denial denial) {
        String times = denial.getCount() > 1 ? " (" + denial.getCount() + " times)" : "";
        line(denial.getCode() + "  " + denial.getMessage() + times + (denial.getExpected() ? " (expected)" : ""));
        facts(denial);
    }

    /** One indented line under a headline; nothing if the value is absent. */
    public void fact(String name, @Nullable String value) {
        if (value != null && !value.isEmpty()) {
            line("  %-9s %s".formatted(name, value));
        }
    }

    public void line(String text) {
        out.println(Text.printable(text));
    }

    private void facts(Denial denial) {
        if (denial.getPath() != null && !denial.getMessage().contains(denial.getPath())) {
            fact("path", denial.getPath());
        }
        fact("resolved", denial.getResolvedPath());
        fact("other", denial.getOtherResolvedPath());
        BlockedAt obstacle = denial.getBlockedAt();
        if (obstacle != null) {
            fact(
                    "blocked",
                    "%s is %s:%s %s"
                            .formatted(
                                    obstacle.getPath(),
                                    idName(obstacle.getUid()),
                                    idName(obstacle.getGid()),
                                    obstacle.getMode()));
        }
        fact("program", denial.getProgram());
        fact("fix", denial.getFix());
    }

    /** The ids are another host's, perhaps, and only root's name is the same everywhere. */
    private static String idName(long id) {
        return id == 0 ? "root" : Long.toString(id);
    }

    /** A command that failed has spoken for itself, unless it was never found or a signal ended it. */
    private static boolean isPlainExit(Result result) {
        return Code.EXIT_NONZERO.name().equals(result.getCode())
                && result.getSignal() == null
                && (result.getStderrBytes() > 0 || !Integer.valueOf(127).equals(result.getExitCode()));
    }

    private static String verb(Status status) {
        return switch (status) {
            case REFUSED -> "refused";
            case FAILED -> "failed";
            case TIMED_OUT -> "timed out";
            case CANCELLED -> "cancelled";
            case INTERRUPTED -> "interrupted";
            case SUCCEEDED, UNKNOWN -> "ended";
        };
    }
}
