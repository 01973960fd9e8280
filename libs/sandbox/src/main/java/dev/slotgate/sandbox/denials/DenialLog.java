package dev.slotgate.sandbox.denials;

import dev.slotgate.events.Denial;
import dev.slotgate.events.Remedy;
import dev.slotgate.events.Stage;
import dev.slotgate.sandbox.calls.FailedCall;
import dev.slotgate.sandbox.calls.Operation;
import dev.slotgate.sandbox.network.NameTable;
import dev.slotgate.sandbox.secrets.Secrets;
import dev.slotgate.schemas.AbsolutePath;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Digests;
import dev.slotgate.schemas.Refusal;
import dev.slotgate.schemas.Subject;
import dev.slotgate.schemas.egress.EgressDestination;
import dev.slotgate.schemas.egress.EgressEvent;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One launch's denials, in bounded memory however much the step is denied. A denial is audited when it is first met,
 * and again each time that its count has doubled, so that a retry loop cannot flood the audit topic.
 */
public final class DenialLog {
    static final int MOST_DISTINCT = 10_000;
    private static final int MOST_LISTED = 100;
    private static final int MOST_UNSENT_CHARS = 4 << 20;

    private enum Weight {
        NOISE,
        EXPECTED,
        UNEXPECTED
    }

    private static final class DenialCounter {
        final Instant firstMet = Instant.now();
        long count;
        long audited;
    }

    private final DenialContext context;
    private final Causes causes;
    private final EgressCauses egress;
    private final Subject subject;
    private final Secrets secrets;
    private final Consumer<List<Denial>> audit;

    /** By a digest of the denial's identity, as a path may be 4 KiB. */
    private final Map<String, DenialCounter> counters = new HashMap<>();

    private final Map<String, Denial> listed = new LinkedHashMap<>();
    private final Set<String> notFound = new LinkedHashSet<>();
    private final Map<String, Denial> unsent = new LinkedHashMap<>();
    private final Map<String, Denial> news = new LinkedHashMap<>();
    private final HeldProbes probes = new HeldProbes();
    private boolean unexpected;
    private boolean droppedUnexpected;
    private long unsentChars;
    private long dropped;

    /** {@code audit} hears of each denial that is new or whose count has grown. */
    public DenialLog(DenialContext context, Subject subject, Secrets secrets, Consumer<List<Denial>> audit) {
        this.context = context;
        this.causes = new Causes(context);
        this.egress = new EgressCauses(context);
        this.subject = subject;
        this.secrets = secrets;
        this.audit = audit;
    }

    public synchronized void record(List<FailedCall> calls) {
        for (FailedCall call : calls) {
            for (Causes.Judged judged : causes.of(call)) {
                if (judged.finding() instanceof Cause.Denied denied) {
                    boolean noise = causes.isNoise(judged, denied);
                    Optional<Probe> probe = noise ? Optional.empty() : Probe.of(context, judged, denied);
                    if (probe.isEmpty() || !probes.hold(probe.get(), judged, denied)) {
                        count(judged, denied, call.count(), noise);
                    }
                } else if (judged.finding() instanceof Cause.NotFound missing) {
                    remember(missing.path());
                }
            }
        }
        report();
    }

    public void lookedUp(NameTable.Lookup lookup) {
        record("lookup", "look up", egress.of(lookup), 1);
    }

    public void notNamed(EgressDestination destination) {
        record(Operation.CONNECT.word(), "connect to", egress.notNamed(destination), 1);
    }

    public void rejected(EgressEvent.Rejected rejected) {
        record(Operation.CONNECT.word(), "reach", egress.of(rejected), rejected.count());
    }

    public synchronized void limitReached(Refusal limit) {
        count(
                limit.message(),
                1,
                weigh(limit.code(), null, null),
                time -> subject.denial(Stage.RUNTIME, time, limit.message())
                        .setCode(limit.code().name())
                        .setMessage(limit.message())
                        .setFix(limit.fix()));
        report();
    }

    /** A denial that no failed call stands behind. */
    private synchronized void record(String operation, String verb, Cause.Denied denied, long times) {
        String identity = operation + " " + denied.written() + " " + denied.why();
        count(identity, times, weigh(denied.code(), null, denied.written()), time -> {
            Advice advice = denied.fix().get();
            return subject.denial(Stage.RUNTIME, time, identity)
                    .setCode(denied.code().name())
                    .setMessage("%s cannot %s %s: %s"
                            .formatted(context.account().name(), verb, denied.written(), denied.why()))
                    .setFix(advice.words())
                    .setRemedy(advice.remedy())
                    .setOperation(operation)
                    .setDestination(denied.written());
        });
        report();
    }

    /** Once the step has ended. Its probes are noise, unless it failed and nothing else was denied that could be why. */
    public synchronized void finish(boolean failed) {
        Map<Boolean, List<HeldProbes.Held>> byLooking = probes.all().stream()
                .collect(Collectors.partitioningBy(each -> probes.wasOnlyLooking(each, unexpected)));
        byLooking.getOrDefault(false, List.of()).forEach(each -> count(each.judged, each.denied, each.count, false));
        boolean noise = !failed || unexpected;
        byLooking
                .getOrDefault(true, List.of())
                .forEach(each -> count(each.judged, each.denied, each.count, noise || !each.kind.canExplainAFailure()));
        report();
        flush();
    }

    private void report() {
        if (!news.isEmpty()) {
            audit.accept(List.copyOf(news.values()));
            news.clear();
        }
        if (unsentChars > MOST_UNSENT_CHARS) {
            flush();
        }
    }

    /** Audits the counts that have grown since they were last audited. */
    private void flush() {
        if (!unsent.isEmpty()) {
            audit.accept(List.copyOf(unsent.values()));
        }
        unsent.clear();
        unsentChars = 0;
    }

    private Weight weigh(Code code, @Nullable AbsolutePath resolved, @Nullable String destination) {
        return context.expectations().stream().anyMatch(entry -> entry.matches(code, resolved, destination))
                ? Weight.EXPECTED
                : Weight.UNEXPECTED;
    }

    private void count(Causes.Judged judged, Cause.Denied denied, long times, boolean noise) {
        count(
                Causes.identity(judged.call(), denied),
                times,
                noise ? Weight.NOISE : weigh(denied.code(), denied.resolved(), Causes.destination(judged, denied)),
                time -> causes.describe(subject, time, judged, denied));
    }

    private void count(String identity, long times, Weight weight, Function<Instant, Denial.Builder> describe) {
        String key = Digests.id(identity);
        unexpected |= weight == Weight.UNEXPECTED;
        if (counters.size() == MOST_DISTINCT && !counters.containsKey(key)) {
            dropped += times;
            droppedUnexpected |= weight == Weight.UNEXPECTED;
            return;
        }
        DenialCounter counter = counters.computeIfAbsent(key, unused -> new DenialCounter());
        counter.count += times;
        Denial known = listed.getOrDefault(key, unsent.get(key));
        Denial described = known != null
                ? known
                : secrets.mask(namingTheLaunch(describe.apply(counter.firstMet))
                        .setNoise(weight == Weight.NOISE)
                        .setExpected(weight == Weight.EXPECTED)
                        .build());
        Denial denial = Denial.newBuilder(described).setCount(counter.count).build();
        // Expected ones must leave room for the denial that fails the step.
        int room = weight == Weight.EXPECTED ? MOST_LISTED / 2 : MOST_LISTED;
        if (weight != Weight.NOISE && (listed.containsKey(key) || listed.size() < room)) {
            listed.put(key, denial);
        }
        if (counter.count >= 2 * counter.audited) {
            counter.audited = counter.count;
            unsent.remove(key);
            news.put(key, denial);
        } else if (unsent.put(key, denial) == null) {
            unsentChars += denial.getMessage().length() + denial.getFix().length();
        }
    }

    /** A command within a launch has no grants or limits of its own. */
    private Denial.Builder namingTheLaunch(Denial.Builder denial) {
        Remedy remedy = denial.getRemedy();
        boolean changesTheRequest = remedy == null ? isAboutALimit(denial.getCode()) : remedy.getField() != null;
        return context.within() != null && changesTheRequest
                ? denial.setFix("in the launch that this ran within, " + denial.getFix())
                : denial;
    }

    private static boolean isAboutALimit(String code) {
        return code.equals(Code.LIMIT_REACHED.name()) || code.equals(Code.OUT_OF_MEMORY.name());
    }

    private void remember(AbsolutePath path) {
        boolean ofInterest = context.policy().isPersonal()
                ? context.isUnderARoot(path)
                : path.isWithin(context.policy().workspace());
        if (ofInterest && notFound.size() < MOST_LISTED) {
            notFound.add(secrets.mask(path.toString()));
        }
    }

    /** The first hundred that are not noise. */
    public synchronized List<Denial> denials() {
        return List.copyOf(listed.values());
    }

    /** How many denied calls the audit trail lacks. */
    public synchronized long dropped() {
        return dropped;
    }

    /** Whether one of those was neither noise nor expected. */
    public synchronized boolean droppedUnexpected() {
        return droppedUnexpected;
    }

    /** The first hundred workspace paths that the step looked for and that do not exist. */
    public synchronized List<String> notFound() {
        return List.copyOf(notFound);
    }
}
