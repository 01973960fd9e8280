package dev.slotgate.e2e.denials;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slotgate.e2e.harness.Draft;
import dev.slotgate.e2e.harness.OnSharedInstance;
import dev.slotgate.e2e.harness.Scenario;
import dev.slotgate.e2e.harness.Tree;
import dev.slotgate.events.Denial;
import dev.slotgate.events.Result;
import dev.slotgate.events.Status;
import dev.slotgate.schemas.Kind;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;

/** Holds {@code explain} and the fixes to real launches, over seeded random trees. {@code -Dtrees=N} tries more. */
@OnSharedInstance
class ExplainPropertyTest {
    private static final long SEED = 20_260_301;
    private static final int TREES = Integer.getInteger("trees", 40);

    private final SoftAssertions softly = new SoftAssertions();
    private final List<String> answers = new ArrayList<>();

    @Test
    void explainAgreesWithALaunchAndEachNoGrantFixWorks(Scenario scenario) {
        Random seeds = new Random(SEED);
        for (int n = 0; n < TREES; n++) {
            Path top = scenario.folder("tree-" + n);
            try {
                check(scenario, top, new RandomTree(top, new Random(seeds.nextLong())));
            } finally {
                Tree.delete(top);
            }
        }

        softly.assertAll();
        assertThat(answers).contains("[]").anyMatch(answer -> answer.contains("UNIX_PERMISSIONS"));
        assertThat(answers)
                .anyMatch(answer -> answer.contains("NO_GRANT"))
                .anyMatch(answer -> answer.contains("BLOCKED"));
    }

    /** Every question comes before the first launch, which prepares the tree. */
    private void check(Scenario scenario, Path top, RandomTree tree) {
        String before = tree.toString();
        Map<RandomTree.Question, Result> explained = new LinkedHashMap<>();
        tree.questions().forEach(question -> explained.put(question, explain(scenario, tree, question)));
        softly.assertThat(tree.toString()).as("the tree after explain").isEqualTo(before);

        List<RandomTree.Question> ungranted = new ArrayList<>();
        explained.forEach((question, explanation) -> {
            Result real = launch(scenario, tree, question).send();
            String context = (question + " with " + before).replace(top + "/", "");
            softly.assertThat(answer(explanation)).as("explain of %s", context).isEqualTo(answer(real));
            if (real.getStatus() == Status.SUCCEEDED) {
                softly.assertThat(real.getDenials())
                        .as("the denials after %s of %s", real.getStdout().strip(), context)
                        .hasSize(Set.of("0\n", "ENOENT\n").contains(real.getStdout()) ? 0 : 1)
                        .noneMatch(denial -> denial.getCode().equals("UNEXPLAINED"));
            }
            answers.add(answer(real));
            if (answer(real).contains("NO_GRANT")) {
                ungranted.add(question);
            }
        });
        ungranted.forEach(question -> followFix(scenario, top, tree, question));
    }

    /** The denial is met afresh, since an earlier fix may have changed the tree. */
    private void followFix(Scenario scenario, Path top, RandomTree tree, RandomTree.Question question) {
        for (Denial denial : launch(scenario, tree, question).send().getDenials()) {
            if (denial.getCode().equals("NO_GRANT")) {
                String context = (denial.getFix() + "', for " + question + " with " + tree).replace(top + "/", "");
                Result fixed =
                        Fix.follow(denial, launch(scenario, tree, question)).send();
                softly.assertThat(answer(fixed) + " " + fixed.getStdout())
                        .as("after '%s", context)
                        .isEqualTo("[] 0\n");
            }
        }
    }

    private static Result explain(Scenario scenario, RandomTree tree, RandomTree.Question question) {
        return tree.confine(Draft.of(scenario.instance().client(), Kind.EXPLAIN))
                .with(fields -> fields.setPath(question.path().toString()).setAccess(question.access()))
                .send();
    }

    private static Draft launch(Scenario scenario, RandomTree tree, RandomTree.Question question) {
        return tree.confine(
                Calls.launch(scenario, question.access().equals("read") ? "openat" : "write", question.path()));
    }

    private static String answer(Result result) {
        return result.getDenials().stream()
                .map(denial -> denial.getCode() + " " + denial.getErrno() + " " + denial.getBlockedAt())
                .toList()
                .toString();
    }
}
