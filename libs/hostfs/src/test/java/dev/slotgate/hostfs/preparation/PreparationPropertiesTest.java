package dev.slotgate.hostfs.preparation;

import static dev.slotgate.hostfs.preparation.Accounts.SERVICE;
import static dev.slotgate.hostfs.preparation.Accounts.SHARED;
import static dev.slotgate.hostfs.preparation.Accounts.SLOT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slotgate.events.ModeChange;
import dev.slotgate.hostfs.HostTree;
import dev.slotgate.hostfs.Scratch;
import dev.slotgate.schemas.RefusedException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.lifecycle.AddLifecycleHook;
import net.jqwik.api.lifecycle.AfterTry;
import net.jqwik.api.lifecycle.BeforeTry;
import net.jqwik.api.lifecycle.LifecycleContext;
import net.jqwik.api.lifecycle.SkipExecutionHook;

class PreparationPropertiesTest {
    private Scratch host;

    enum Shape {
        FOLDER,
        FILE,
        LINK
    }

    record Entry(String name, Shape shape, long uid, long gid, int mode) {}

    /** To jqwik, an assumption that always fails is a failure and not a skip. */
    static final class NeedsRoot implements SkipExecutionHook {
        @Override
        public SkipResult shouldBeSkipped(LifecycleContext context) {
            return Scratch.isRoot() ? SkipResult.doNotSkip() : SkipResult.skip(Accounts.NEEDS_ROOT);
        }
    }

    @BeforeTry
    void makeRoot() throws IOException {
        host = new Scratch(Files.createTempDirectory("preparation"));
    }

    @AfterTry
    void removeRoot() throws IOException {
        try (Stream<Path> paths = Files.walk(host.root())) {
            for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(path);
            }
        }
    }

    @AddLifecycleHook(NeedsRoot.class)
    @Property(seed = "20260101", tries = 500)
    void ownersAndGroupsNeverChangeAndEveryChangeIsReported(
            @ForAll("trees") List<Entry> entries, @ForAll("grants") List<String> grants, @ForAll boolean slot)
            throws Exception {
        build(entries);
        Map<String, String> before = host.snapshot();
        List<ModeChange> changes = new ArrayList<>();

        try (HostTree tree = new HostTree()) {
            Preparation preparation = new Preparation(tree, slot ? Accounts.AS_SLOT : Accounts.AS_APP);
            for (String grant : grants) {
                preparation.grant(host.place(grant));
            }
            preparation.apply(changes::add);
        } catch (RefusedException refused) {
            assertThat(host.snapshot()).as(refused.getMessage()).isEqualTo(before);
        }

        Map<String, String> after = host.snapshot();
        before.forEach((name, state) -> {
            assertThat(after.get(name)).startsWith(state.substring(0, state.indexOf(' ') + 1));
            if (!slot || name.isEmpty() || !state.startsWith(SERVICE + ":")) {
                assertThat(after).containsEntry(name, state);
            }
        });
        assertThat(changes)
                .extracting(ModeChange::getPath)
                .containsExactlyInAnyOrderElementsOf(after.keySet().stream()
                        .filter(name -> !after.get(name).equals(before.get(name)))
                        .map(name -> host.root() + "/" + name)
                        .toList());
    }

    private void build(List<Entry> entries) throws IOException {
        host.folder("", SERVICE, SERVICE, 0755);
        for (Entry entry :
                entries.stream().sorted(Comparator.comparing(Entry::name)).toList()) {
            Path path = host.root().resolve(entry.name());
            if (Files.isDirectory(path.getParent(), LinkOption.NOFOLLOW_LINKS)
                    && Files.notExists(path, LinkOption.NOFOLLOW_LINKS)) {
                switch (entry.shape()) {
                    case FOLDER -> host.folder(entry.name(), entry.uid(), entry.gid(), entry.mode());
                    case FILE -> host.file(entry.name(), entry.uid(), entry.gid(), entry.mode());
                    case LINK -> Files.createSymbolicLink(path, host.root().resolve("nowhere"));
                }
            }
        }
    }

    @Provide
    Arbitrary<List<Entry>> trees() {
        return Combinators.combine(
                        names(),
                        Arbitraries.of(Shape.FOLDER, Shape.FOLDER, Shape.FOLDER, Shape.FOLDER, Shape.FILE, Shape.LINK),
                        Arbitraries.of(SERVICE, SERVICE, SERVICE, SLOT, 0L),
                        Arbitraries.of(SHARED, SHARED, SLOT, SERVICE, 0L),
                        Arbitraries.oneOf(
                                Arbitraries.of(0700, 0755, 02750, 02770),
                                Arbitraries.integers().between(0, 07777)))
                .as(Entry::new)
                .list()
                .ofMaxSize(20);
    }

    @Provide
    Arbitrary<List<String>> grants() {
        return names().list().ofMinSize(1).ofMaxSize(4);
    }

    private static Arbitrary<String> names() {
        return Arbitraries.of("a", "b").list().ofMinSize(1).ofMaxSize(3).map(names -> String.join("/", names));
    }
}
