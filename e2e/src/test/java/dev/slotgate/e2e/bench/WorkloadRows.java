package dev.slotgate.e2e.bench;

import dev.slotgate.e2e.corpus.Corpus;
import dev.slotgate.e2e.corpus.Workload;
import dev.slotgate.e2e.harness.Instance;
import dev.slotgate.events.Result;
import java.nio.file.Path;
import java.util.function.Function;

/** What tracing costs each workload of the corpus, from its start to its end. */
final class WorkloadRows {
    private WorkloadRows() {}

    static void measure(Instance instance) throws Exception {
        try (Corpus corpus = new Corpus(instance)) {
            for (Workload workload : Workload.values()) {
                Path input = corpus.input(workload);
                Function<String, Table.Trial> with = trace -> () -> {
                    Result result = corpus.launch(workload, input)
                            .read(input)
                            .with(fields -> fields.setTrace(trace).setFailOnDenial(false))
                            .send();
                    LaunchRows.requireSuccess(result);
                    return result.getUsage().getWallMillis();
                };
                Table.compare(workload + ", against `trace: off`", " ms", 5, with.apply("full"), with.apply("off"));
            }
        }
    }
}
