package dev.slotgate.e2e.harness;

import static dev.slotgate.e2e.harness.ResultAssert.assertResult;

import java.util.List;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ExtensionContext.Namespace;
import org.junit.jupiter.api.extension.ExtensionContext.Store;
import org.junit.jupiter.api.extension.ExtensionContext.StoreScope;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.support.TypeBasedParameterResolver;
import org.opentest4j.TestAbortedException;

/** Carries out {@link OnSharedInstance}. JUnit closes what its session holds, newest first, when this JVM has run its last class. */
final class SharedInstance extends TypeBasedParameterResolver<Scenario>
        implements BeforeAllCallback, BeforeEachCallback, AfterEachCallback, AfterAllCallback {
    private static final Namespace NAMESPACE = Namespace.create(SharedInstance.class);

    private final ExpectedDenials audit = new ExpectedDenials();
    private Instance instance;
    private Scenario scenario;

    @Override
    public void beforeAll(ExtensionContext context) {
        Store run = context.getStore(StoreScope.LAUNCHER_SESSION, NAMESPACE);
        Site site = run.computeIfAbsent(Site.class, key -> new Site(), Site.class);
        instance = run.computeIfAbsent(Instance.class, key -> Instance.start(site), Instance.class);
        makeUsersFolders();
    }

    @Override
    public void beforeEach(ExtensionContext context) {
        scenario = new Scenario(instance, audit);
    }

    @Override
    public Scenario resolveParameter(ParameterContext parameter, ExtensionContext context) {
        return scenario;
    }

    @Override
    public void afterEach(ExtensionContext context) {
        if (context.getExecutionException()
                .filter(failure -> !(failure instanceof TestAbortedException))
                .isPresent()) {
            System.err.println(instance.process().log());
        }
        instance.usePolicy(Site.USUAL_RULES);
    }

    @Override
    public void afterAll(ExtensionContext context) {
        audit.awaitIn(instance);
    }

    /** The launcher makes them by a user's first launch, which would otherwise show in some test's snapshot. */
    private void makeUsersFolders() {
        for (String user : Owner.isRoot() ? List.of("alice", "bob", "carol") : List.of("carol")) {
            assertResult(Draft.launch(instance.client(), "true").user(user).send())
                    .succeeded();
        }
    }
}
