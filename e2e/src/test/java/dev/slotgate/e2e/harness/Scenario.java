package dev.slotgate.e2e.harness;

import static dev.slotgate.e2e.harness.ResultAssert.assertResult;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slotgate.events.Denial;
import dev.slotgate.events.Result;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Kind;
import java.nio.file.Path;
import java.util.SortedMap;
import java.util.UUID;

/** One test's part of an instance: a fresh shared folder in the workspace, and requests to send. */
public final class Scenario {
    private final Instance instance;
    private final ExpectedDenials audit;
    private final String name = "scenario-" + UUID.randomUUID().toString().substring(0, 8);

    public Scenario(Instance instance, ExpectedDenials audit) {
        this.instance = instance;
        this.audit = audit;
        Tree.folder(path(""), Owner.SHARED, "2750");
    }

    public Instance instance() {
        return instance;
    }

    public Site site() {
        return instance.site();
    }

    public ExpectedDenials audit() {
        return audit;
    }

    /** A name that no other test uses. */
    public String name() {
        return name;
    }

    /** A path in the scenario's folder. */
    public Path path(String child) {
        return site().workspace().resolve(relative(child));
    }

    /** The same path, as a request may spell it from the workspace. */
    public String relative(String child) {
        return name + "/" + child;
    }

    /** A folder as an orchestrator leaves it: the service's, and only readable for slots. */
    public Path folder(String child) {
        return folder(child, Owner.SHARED, "2750");
    }

    public Path folder(String child, Owner owner, String mode) {
        return Tree.folder(path(child), owner, mode);
    }

    /** A file whose mode lets every account read it. */
    public Path file(String child, String content) {
        return Tree.file(path(child), Owner.SHARED, "0644", content);
    }

    public Draft launch(Object... command) {
        return Draft.launch(instance.client(), command);
    }

    /** A shell script, which finds the arguments in {@code $1} and on. */
    public Draft sh(String script, Object... arguments) {
        return launch("sh", "-c", script, "sh").arguments(arguments);
    }

    public Draft prepare(Object... paths) {
        return Draft.of(instance.client(), Kind.PREPARE).write(paths);
    }

    /** A launch that cannot run, or even be prepared, without changing the site's snapshot. */
    public Draft telltale() {
        return sh("touch \"$1\"", path("telltale/ran")).write(path("telltale"));
    }

    /** Sends a request that must be refused, with no file made, no mode or owner changed, and a denial audited. */
    public Denial assertRefused(Draft request, Code code) {
        SortedMap<Path, Tree.Entry> before = site().snapshot();
        Result result = request.send();

        assertResult(result).refused(code);
        assertThat(site().snapshot()).isEqualTo(before);
        assertThat(result.getChanges()).isEmpty();
        assertThat(result.getDenials()).extracting(Denial::getCode).containsExactly(code.name());
        Denial denial = result.getDenials().get(0);
        assertThat(denial.getFix()).isNotBlank();
        audit.add(denial);
        return denial;
    }
}
