package dev.slotgate.e2e.programs;

import static dev.slotgate.e2e.harness.ResultAssert.assertResult;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slotgate.e2e.harness.Draft;
import dev.slotgate.e2e.harness.OnSharedInstance;
import dev.slotgate.e2e.harness.Owner;
import dev.slotgate.e2e.harness.Scenario;
import dev.slotgate.e2e.harness.Tree;
import dev.slotgate.e2e.harness.Waits;
import dev.slotgate.events.Denial;
import dev.slotgate.events.Result;
import dev.slotgate.schemas.Code;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.SortedMap;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code blocked} and {@code readOnly} inside a write grant, on files that the account owns, so that no mode helps. */
@OnSharedInstance
class RestrictionsTest {
    private static final Owner ACCOUNT = Owner.isRoot() ? Owner.SLOT08 : Owner.CALLER;
    private static final String FILE = "a/b/c/file";

    /** Spellings of the file; {@code try} prints its command if that works; unlike mv, {@code rename} never copies. */
    private static final String PRELUDE = """
            try() { if (eval "$1") > /dev/null 2>&1; then echo "$1"; fi; }
            rename() { perl -e 'exit !rename shift, shift' "$@"; }
            f=a/b/c/file
            ln -s "$PWD/$f" /tmp/link; exec 5< a
            ways="$f a/../$f /tmp/link /proc/self/root$PWD/$f /proc/self/cwd/$f /proc/self/fd/5/b/c/file"
            """;

    private Scenario scenario;
    private Path project;
    private Path file;

    @BeforeEach
    void makeProject(Scenario scenario) {
        this.scenario = scenario;
        project = scenario.folder("project", ACCOUNT, "0770");
        for (String folder : new String[] {"a", "a/b", "a/b/c"}) {
            Tree.folder(project.resolve(folder), ACCOUNT, "0770");
        }
        file = Tree.file(project.resolve(FILE), ACCOUNT, "0660", "kept");
    }

    @ParameterizedTest
    @CsvSource({"blocked, a/b/c", "blocked, a/b/c/file", "readOnly, a/b/c", "readOnly, a/b/c/file"})
    void noChangeSucceedsAndNothingIsLeftBehind(String field, String path) {
        SortedMap<Path, Tree.Entry> before = Tree.snapshot(project);

        Result result = restricted(field, path, PRELUDE + """
                for way in $ways; do
                    try "echo x >> $way"; try "truncate -s 0 $way"; try "chmod 777 $way"; try "touch $way"
                    try "ln -L $way twin"
                done
                for name in a a/b a/b/c $f; do try "rename $name $name.moved"; try "rename $name moved"; done
                try "rm $f"; try "rm -r a"; try "chmod 777 $1"; try "ln -sfT /tmp $1"
                echo new > a/b/new; try "rename a/b/new $f"; rm a/b/new
                if [ -d $1 ]; then try "echo x > $1/new"; try "mkdir $1/new"; try "rmdir $1"; fi
                if [ -r $f ]; then exec 6< $f; try "echo x > /proc/self/fd/6"; fi
                """).send();

        assertResult(result).succeeded().printed("");
        assertThat(result.getDenials()).extracting(Denial::getCode).contains("BLOCKED");
        assertThat(Tree.snapshot(project)).isEqualTo(before);
        assertThat(file).hasContent("kept");
    }

    @ParameterizedTest
    @CsvSource({"blocked, a/b/c, ''", "blocked, a/b/c/file, ''", "readOnly, a/b/c, keptkeptkeptkeptkeptkept"})
    void everySpellingReadsAlike(String field, String path, String read) {
        Result result = restricted(field, path, PRELUDE + "cat $ways").send();

        assertResult(result).printed(read).exited(read.isEmpty() ? 1 : 0);
        assertThat(result.getDenials()).extracting(Denial::getCode).allMatch("BLOCKED"::equals);
    }

    @ParameterizedTest
    @ValueSource(strings = {"blocked", "readOnly"})
    void writesBesideARestrictionReachTheHost(String field) {
        assertResult(restricted(field, FILE, "echo 1 > a/b/c/new; echo 2 > a/new; mv a/new new")
                        .send())
                .succeeded();

        assertThat(project.resolve("a/b/c/new")).hasContent("1");
        assertThat(project.resolve("new")).hasContent("2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"blocked", "readOnly"})
    void replacementFromOutsideEndsTheStep(String field) throws IOException {
        CompletableFuture<Result> running = startWaiting(field, FILE);

        Files.move(Tree.file(project.resolve("fresh"), ACCOUNT, "0660", "fresh"), file, ATOMIC_MOVE);

        assertResult(running.join())
                .failed(Code.BLOCK_UNENFORCEABLE)
                .exited(137)
                .says(field, file);
    }

    @Test
    void anotherStepThatRenamesAParentEndsTheStep() {
        CompletableFuture<Result> running = startWaiting("blocked", FILE);

        assertResult(step("mv a moved").send()).succeeded();

        assertResult(running.join()).failed(Code.BLOCK_UNENFORCEABLE).says(file);
    }

    @Test
    void replacementInsideARestrictedFolderStaysRestricted() throws IOException {
        CompletableFuture<Result> running = startWaiting("blocked", "a/b/c");

        Files.move(Tree.file(project.resolve("fresh"), ACCOUNT, "0660", "fresh"), file, ATOMIC_MOVE);
        Files.delete(project.resolve("waiting"));

        assertResult(running.join()).failed(Code.EXIT_NONZERO).printed("");
    }

    private CompletableFuture<Result> startWaiting(String field, String path) {
        CompletableFuture<Result> running = restricted(
                        field, path, "touch waiting; while [ -e waiting ]; do sleep 0.1; done; cat " + FILE)
                .start();
        Waits.await("the step").until(() -> Files.exists(project.resolve("waiting")));
        return running;
    }

    private Draft restricted(String field, String path, String script) {
        Draft step = step(script).arguments(path);
        return field.equals("blocked") ? step.blocked(project.resolve(path)) : step.readOnly(project.resolve(path));
    }

    private Draft step(String script) {
        return scenario.sh(script)
                .user(Owner.isRoot() ? "alice" : "carol")
                .cwd(project)
                .write(project)
                .with(fields -> fields.setTimeoutSeconds(60L));
    }
}
