package dev.slotgate.hostagent;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slotgate.events.Denial;
import dev.slotgate.events.Enforced;
import dev.slotgate.events.Notice;
import dev.slotgate.events.OutputFile;
import dev.slotgate.events.Result;
import dev.slotgate.schemas.Codec;
import dev.slotgate.schemas.NoticeCode;
import dev.slotgate.schemas.Topic;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.avro.specific.SpecificRecord;

/** Makes events fit the broker. One that did not would block the outbox, and every result behind it. */
final class Trimming {
    /** The paths that were not found travel beside the result in one audit event. */
    private static final int PATHS_BYTES = 96 * 1024;

    private static final int BUDGET = Topic.MAX_EVENT_BYTES - PATHS_BYTES - 4096;

    /** A part of a result, and how to halve it. */
    private enum Part {
        STDOUT(
                "stdout",
                result -> Result.newBuilder(result)
                        .setStdout(secondHalf(result.getStdout()))
                        .setTruncated(true)),
        STDERR(
                "stderr",
                result -> Result.newBuilder(result)
                        .setStderr(secondHalf(result.getStderr()))
                        .setTruncated(true)),
        OUTPUTS("outputs", result -> Result.newBuilder(result).setOutputs(lighter(result.getOutputs()))),
        DENIALS("denials", result -> Result.newBuilder(result).setDenials(head(result.getDenials()))),
        CHANGES("changes", result -> Result.newBuilder(result).setChanges(head(result.getChanges()))),
        NOTICES("notices", result -> Result.newBuilder(result).setNotices(head(result.getNotices())));

        private final String field;

        @SuppressWarnings("ImmutableEnumChecker") // The functions hold no state.
        private final UnaryOperator<Result> halve;

        Part(String field, Function<Result, Result.Builder> halve) {
            this.field = field;
            this.halve = result -> halve.apply(result).build();
        }
    }

    private Trimming() {}

    /** Halves the heaviest part until the result fits, and says so in a notice. */
    static Result fit(Result whole) {
        Result result = whole;
        Set<String> cut = new TreeSet<>();
        while (size(result) > BUDGET) {
            Result current = result;
            Part heaviest = Arrays.stream(Part.values())
                    .min(Comparator.comparingInt(part -> size(part.halve.apply(current))))
                    .orElseThrow();
            result = heaviest.halve.apply(current);
            if (size(result) >= size(current)) {
                throw new IllegalArgumentException("the result of " + whole.getId() + " cannot be made to fit");
            }
            cut.add(heaviest.field);
        }
        if (cut.isEmpty()) {
            return whole;
        }
        List<Notice> notices = new ArrayList<>(result.getNotices());
        notices.add(NoticeCode.RESULT_TRIMMED.notice(
                "to fit one event, this result leaves out part of its " + String.join(", ", cut)));
        return Result.newBuilder(result).setNotices(notices).build();
    }

    /** Admission has bounded the grants. Changes that do not fit here do not fit the result, which says so. */
    static Enforced fit(Enforced whole) {
        Enforced enforced = whole;
        while (size(enforced) > BUDGET && !enforced.getChanges().isEmpty()) {
            enforced = new Enforced(enforced.getGrants(), head(enforced.getChanges()));
        }
        return enforced;
    }

    static List<String> fitPaths(List<String> paths) {
        List<String> kept = paths;
        while (String.join("", kept).getBytes(UTF_8).length > PATHS_BYTES) {
            kept = head(kept);
        }
        return kept;
    }

    /** All the denials, in as few events' worth as fit. */
    static List<List<Denial>> batches(List<Denial> denials) {
        List<List<Denial>> batches = new ArrayList<>();
        int room = 0;
        for (Denial denial : denials) {
            int size = size(denial);
            if (size > room) {
                batches.add(new ArrayList<>());
                room = BUDGET;
            }
            batches.get(batches.size() - 1).add(denial);
            room -= size;
        }
        return batches;
    }

    /** Gives up the text of the last output that has one before it gives up any output. */
    private static List<OutputFile> lighter(List<OutputFile> outputs) {
        List<OutputFile> lighter = new ArrayList<>(outputs);
        long texts = outputs.stream()
                .map(OutputFile::getText)
                .filter(Objects::nonNull)
                .count();
        long keep = texts * 3 / 4;
        for (int i = 0; i < lighter.size(); i++) {
            if (lighter.get(i).getText() != null && keep-- <= 0) {
                lighter.set(
                        i, OutputFile.newBuilder(lighter.get(i)).setText(null).build());
            }
        }
        return texts == 0 ? head(outputs) : lighter;
    }

    private static <T> List<T> head(List<T> items) {
        return List.copyOf(items.subList(0, items.size() / 2));
    }

    private static String secondHalf(String text) {
        return text.substring(text.offsetByCodePoints(0, (text.codePointCount(0, text.length()) + 1) / 2));
    }

    private static int size(SpecificRecord event) {
        return Codec.encode(event).length;
    }
}
