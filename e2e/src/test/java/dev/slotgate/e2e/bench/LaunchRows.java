package dev.slotgate.e2e.bench;

import static dev.slotgate.e2e.bench.Table.millis;

import dev.slotgate.e2e.harness.Draft;
import dev.slotgate.e2e.harness.Instance;
import dev.slotgate.e2e.harness.Site;
import dev.slotgate.events.Limits;
import dev.slotgate.events.Result;
import dev.slotgate.events.Status;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** Launches, each as a slot with a new output folder, no network and full tracing unless it says otherwise. */
final class LaunchRows {
    static final String GRANT = "bench";
    static final int EARLY = 2_000;

    private static final int NEW_INSTANCES = 5;
    private static final int IN_FLIGHT = 8;
    private static final int LONG_RUN = 20_000;
    private static final int BURST = 400;
    private static final List<String> BWRAP = List.of(
            "bwrap",
            "--unshare-all",
            "--ro-bind",
            "/",
            "/",
            "--tmpfs",
            "/tmp",
            "--proc",
            "/proc",
            "--dev",
            "/dev",
            "/bin/true");

    private final Instance instance;
    private final AtomicInteger launched = new AtomicInteger();

    LaunchRows(Instance instance) {
        this.instance = instance;
    }

    static void requireSuccess(Result result) {
        if (result.getStatus() != Status.SUCCEEDED) {
            throw new IllegalStateException("a measured request did not succeed: " + result);
        }
    }

    /** Launches until the instance has seen so many. */
    void launchUpTo(int count) throws Exception {
        concurrently(Math.max(0, count - launched.get()), this::launchTrue);
    }

    /** Compares with the footprint after {@link #EARLY} launches. */
    void memory(Footprint early) throws Exception {
        launchUpTo(LONG_RUN);
        Footprint late = Footprint.of(instance);
        Table.single(
                "Resident memory after 20,000 launches, against 2,000", " MB", late.residentMb(), early.residentMb());
        Table.single("Descriptors", "", late.descriptors(), early.descriptors());
        Table.single("Threads", "", late.threads(), early.threads());
        Table.single("Mounts", "", late.mounts(), early.mounts());
        Table.single("Processes", "", late.children() + 1, early.children() + 1);
    }

    /** Each figure is the median over five new instances. One more comes first, to warm this JVM's own client. */
    static void young() throws Exception {
        double[] first = new double[NEW_INSTANCES];
        double[] next = new double[NEW_INSTANCES];
        double[] peer = new double[NEW_INSTANCES];
        for (int round = -1; round < NEW_INSTANCES; round++) {
            try (Site site = new Site();
                    Instance instance = Instance.start(site);
                    Stopwatch bwrap = new Stopwatch(site.root(), BWRAP)) {
                Table.Trial launch = millis(new LaunchRows(instance)::launchTrue);
                int at = Math.max(0, round);
                first[at] = launch.run();
                double[] ours = new double[round < 0 ? 400 : 50];
                double[] theirs = new double[ours.length];
                for (int i = 0; i < ours.length; i++) {
                    ours[i] = launch.run();
                    theirs[i] = bwrap.millis(1, 1);
                }
                next[at] = Table.percentile(ours, 50);
                peer[at] = Table.percentile(theirs, 50);
            }
        }
        double bwrap = Table.percentile(peer, 50);
        Table.single("The first launch after \"ready\", against bwrap", " ms", Table.percentile(first, 50), bwrap);
        Table.single("The next 50", " ms", Table.percentile(next, 50), bwrap);
    }

    void warm() throws Exception {
        launchUpTo(EARLY);
        try (Stopwatch bwrap = new Stopwatch(instance.site().root(), BWRAP)) {
            Table.compare("After 2,000", " ms", 400, millis(this::launchTrue), () -> bwrap.millis(1, 1));
            rate("Launches a second, 8 in flight", 3, this::launchTrue, bwrap);
        }
    }

    /** It needs a host that can enforce limits. */
    void caps() throws Exception {
        Limits caps =
                Limits.newBuilder().setMemoryBytes(128L << 20).setCpus(2.0).build();
        launchUpTo(100);
        Table.compare(
                "A launch with memoryBytes and cpus, against one without",
                " ms",
                200,
                millis(() -> launchTrue(caps)),
                millis(this::launchTrue));
    }

    private void rate(String measure, int rounds, Table.Work launch, Stopwatch bwrap) throws Exception {
        Table.Trial burst = millis(() -> concurrently(BURST, launch));
        Table.compare(
                measure,
                "",
                rounds,
                () -> BURST * 1000 / burst.run(),
                () -> BURST * 1000 / bwrap.millis(BURST, IN_FLIGHT));
    }

    void python() throws Exception {
        Object[] imports = {"/usr/bin/python3", "-c", "import argparse, json, logging, pathlib, subprocess"};
        Table.compare(
                "Python imports, against `trace: off`",
                " ms",
                100,
                millis(() -> requireSuccess(launch(imports).send())),
                millis(() -> requireSuccess(
                        launch(imports).with(fields -> fields.setTrace("off")).send())));
    }

    void find() throws Exception {
        Path tree = plantTree();
        compareWithStrace("`find` over 50,000 files, against strace", "find", tree, "-name", "absent");
        compareWithStrace("The same with a stat of each file", "find", tree, "-size", "+1M");
    }

    private void compareWithStrace(String measure, Object... find) throws Exception {
        Object[] strace = {"strace", "-f", "--seccomp-bpf", "-Z", "-e", "trace=%file", "-o", "/dev/null"};
        Peer peer = new Peer(Stream.of(strace, find).flatMap(Arrays::stream).toArray());
        Table.compare(
                measure, " ms", 10, millis(() -> requireSuccess(launch(find).send())), millis(peer::run));
    }

    /** 5,000 folders of 10 files, much as in a tree of packages. */
    private Path plantTree() throws IOException {
        Path tree = instance.site().workspace().resolve(GRANT).resolve("tree");
        for (int folder = 0; folder < 5000; folder++) {
            Path leaf = Files.createDirectories(tree.resolve("p" + folder / 50).resolve("d" + folder));
            for (int file = 0; file < 10; file++) {
                Files.createFile(leaf.resolve("f" + file));
            }
        }
        return tree;
    }

    private void launchTrue() {
        launchTrue(null);
    }

    private void launchTrue(Limits limits) {
        Draft launch =
                Draft.launch(instance.client(), "/bin/true").user("alice").with(fields -> fields.setLimits(limits));
        requireSuccess(
                launch.outputs(GRANT + "/out-" + launched.incrementAndGet()).send());
    }

    private Draft launch(Object... command) {
        return Draft.launch(instance.client(), command).user("alice").write(GRANT);
    }

    private static void concurrently(int times, Table.Work work) throws Exception {
        Callable<Boolean> once = () -> {
            work.run();
            return true;
        };
        ExecutorService threads = Executors.newFixedThreadPool(IN_FLIGHT);
        try {
            for (Future<Boolean> done : threads.invokeAll(Collections.nCopies(times, once))) {
                done.get();
            }
        } finally {
            threads.shutdown();
        }
    }
}
