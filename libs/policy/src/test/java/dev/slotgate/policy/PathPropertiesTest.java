package dev.slotgate.policy;

import static dev.slotgate.policy.Fixtures.POLICY;
import static dev.slotgate.policy.Fixtures.alice;
import static dev.slotgate.policy.Fixtures.launch;
import static dev.slotgate.policy.Fixtures.outcome;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slotgate.events.Approved;
import dev.slotgate.events.Place;
import dev.slotgate.events.Request;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.statistics.Statistics;

/** The JDK's {@link Path} is the oracle, so that the rules are not checked against their own resolver. */
class PathPropertiesTest {
    private static final Path WORKSPACE = Path.of("/srv/ws");
    private static final List<String> ROOTS = List.of("/srv/ws", "/srv/slots", "/opt/tools");
    private static final Map<String, String> OWNERS = Map.of(
            "/srv/ws/_users/alice", "alice",
            "/srv/ws/_users/bob", "bob",
            "/srv/ws/_users/carol", "carol",
            "/srv/slots/run/slot08", "alice",
            "/srv/slots/state/slot08", "alice",
            "/srv/slots/home/slot08", "alice",
            "/srv/slots/run/slot09", "bob",
            "/srv/slots/state/slot09", "bob",
            "/srv/slots/home/slot09", "bob");

    record Spelling(String canonical, String written) {}

    enum Field {
        READ,
        WRITE,
        BLOCKED,
        READ_ONLY,
        CWD,
        OUTPUT_DIR;

        Request.Builder set(Request.Builder request, String path) {
            return switch (this) {
                case READ -> request.setRead(List.of(path));
                case WRITE -> request.setWrite(List.of(path));
                case BLOCKED -> request.setBlocked(List.of(path));
                case READ_ONLY -> request.setReadOnly(List.of(path));
                case CWD -> request.setCwd(path);
                case OUTPUT_DIR -> request.setOutputDir(path);
            };
        }
    }

    @Property(seed = "20260101", tries = 3000)
    void allSpellingsOfAPathDecideAlike(
            @ForAll("spellings") Spelling path, @ForAll Field field, @ForAll("users") String user) {
        assertThat(meaning(field.set(launch().setUser(user), path.written())))
                .isEqualTo(meaning(field.set(launch().setUser(user), path.canonical())));
    }

    @Property(seed = "20260102", tries = 2000)
    void scriptIsAWitnessInEverySpelling(@ForAll("spellings") Spelling path) {
        Request.Builder request =
                alice().setCwd(".").setCommand(List.of("sh", "-c", "exec " + path.written() + "/ -v"));

        assertThat(outcome(request, POLICY))
                .isEqualTo(
                        Path.of(path.canonical()).startsWith("/srv/slots/run/slot09")
                                ? "SLOT_EXPLICIT_MISMATCH"
                                : "slot08");
    }

    @Property(seed = "20260103", tries = 3000)
    void noApprovalLeavesItsRootsOrReachesAnotherOwner(
            @ForAll("spellings") Spelling path, @ForAll Field field, @ForAll("users") String user) {
        Verdict verdict =
                Rules.decide(field.set(launch().setUser(user), path.written()).build(), POLICY);
        Statistics.collect(verdict instanceof Verdict.Allow);
        Statistics.coverage(coverage -> coverage.check(true).percentage(share -> share > 25));
        if (!(verdict instanceof Verdict.Allow allow)) {
            return;
        }
        Approved approved = allow.approved();
        assertThat(places(approved)).isNotEmpty().allSatisfy(place -> {
            assertThat(place.getPath()).isEqualTo(path.canonical());
            assertThat(place.getRoot()).isIn(ROOTS);
            assertThat(Path.of(place.getPath()).startsWith(place.getRoot())).isTrue();
        });
        for (Place grant : Stream.concat(approved.getRead().stream(), approved.getWrite().stream())
                .toList()) {
            Path granted = Path.of(grant.getPath());
            OWNERS.forEach((folder, owner) -> {
                if (granted.startsWith(folder) || Path.of(folder).startsWith(granted)) {
                    assertThat(approved.getOwner()).isEqualTo(owner);
                }
            });
        }
    }

    @Provide
    Arbitrary<String> users() {
        return Arbitraries.of("alice", "bob", "carol").injectNull(0.25);
    }

    @Provide
    Arbitrary<Spelling> spellings() {
        List<String> starts = new ArrayList<>(OWNERS.keySet().stream().sorted().toList());
        starts.addAll(ROOTS);
        starts.addAll(List.of("/", "/srv", "/srv/ws2", "/srv/ws/Workflow", "/srv/ws/_users", "/etc/secrets"));
        Arbitrary<List<String>> steps = Arbitraries.of(
                        "..", "a", "b.txt", "_users", "alice", "bob", "run", "slot09", "ws")
                .list()
                .ofMaxSize(3);
        Arbitrary<List<String>> separators = Arbitraries.of("/", "//", "/./", "/x/../", "/_users/bob/../../")
                .list()
                .ofSize(5);
        return Combinators.combine(Arbitraries.of(starts), steps, separators, Arbitraries.of(true, false))
                .as(PathPropertiesTest::spell);
    }

    private static Spelling spell(String start, List<String> steps, List<String> separators, boolean relative) {
        Path path = Path.of(start, steps.toArray(String[]::new)).normalize();
        String plain = relative ? "./" + WORKSPACE.relativize(path) : path.toString();
        String[] names = plain.split("/", -1);
        StringBuilder written = new StringBuilder(names[0]);
        for (int i = 1; i < names.length; i++) {
            written.append(separators.get(i % separators.size())).append(names[i]);
        }
        return new Spelling(path.toString(), written + (steps.size() % 2 == 0 ? "" : separators.get(0)));
    }

    private static String meaning(Request.Builder request) {
        Verdict verdict = Rules.decide(request.build(), POLICY);
        if (verdict instanceof Verdict.Refuse refuse) {
            return refuse.refusal().message()
                    + refuse.refusal().code()
                    + refuse.refusal().resolvedPath();
        }
        Approved approved = ((Verdict.Allow) verdict).approved();
        return approved.getOwner()
                + approved.getAccount()
                + approved.getNotices()
                + places(approved).stream()
                        .map(place -> place.getPath() + " " + place.getRoot() + " " + place.getArea())
                        .toList();
    }

    private static List<Place> places(Approved approved) {
        return Stream.of(
                        approved.getRead().stream(),
                        approved.getWrite().stream(),
                        approved.getBlocked().stream(),
                        approved.getReadOnly().stream(),
                        Stream.ofNullable(approved.getCwd()),
                        Stream.ofNullable(approved.getOutputDir()))
                .flatMap(places -> places)
                .toList();
    }
}
