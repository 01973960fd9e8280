package dev.slotgate.e2e.bench;

import static dev.slotgate.e2e.bench.Table.millis;

import dev.slotgate.e2e.harness.Draft;
import dev.slotgate.e2e.harness.Instance;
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
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** Launches, each as a slot with one write grant, no network and full tracing unless it says otherwise. */
final class LaunchRows {
    static final String GRANT = "bench";
    static final int EARLY = 2_000;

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

    /** While the JIT compiler is still at work. */
    void early() throws Exception {
        try (Stopwatch bwrap = new Stopwatch(instance.site().root(), BWRAP)) {
            Table.compare(
                    "`/bin/true` after 2,000 launches, against bwrap",
                    " ms",
                    200,
                    millis(this::launchTrue),
                    () -> bwrap.millis(1, 1));
            rate("Launches a second after 2,000 launches, against bwrap", 3, this::launchTrue, bwrap);
        }
    }

    /**
     * Both sides leave work behind, such as namespaces to destroy. In strict turns the other side meets it, after a rest
     * neither does, and back to back each meets its own.
     */
    void warm() throws Exception {
        launchUpTo(LONG_RUN);
        try (Stopwatch bwrap = new Stopwatch(instance.site().root(), BWRAP)) {
            Table.Trial ours = millis(this::launchTrue);
            Table.Trial theirs = () -> bwrap.millis(1, 1);
            Table.compare("`/bin/true`, against bwrap", " ms", 2000, ours, theirs);
            Table.compare("The same, each after a rest", " ms", 600, rested(ours), rested(theirs));
            Table.compareInBlocks("The same, 100 back to back", " ms", 20, 100, ours, theirs);
            rate("Launches a second, 8 in flight, against bwrap", 15, this::launchTrue, bwrap);
            Table.compare("`/bin/true`, each unlike the last", " ms", 1000, millis(this::launchUnlike), theirs);
            rate("Launches a second, each unlike the last", 7, this::launchUnlike, bwrap);
        }
    }

    /** The rest varies, so that it cannot fall into step with a timer of Slotgate's. */
    private static Table.Trial rested(Table.Trial trial) {
        return () -> {
            Thread.sleep(ThreadLocalRandom.current().nextInt(5, 16));
            return trial.run();
        };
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
        requireSuccess(launch("/bin/true").send());
        launched.incrementAndGet();
    }

    /** Its limit is one that no earlier step had, so its sandbox cannot have been built whole ahead of it. */
    private void launchUnlike() {
        Limits limits = Limits.newBuilder()
                .setCpuSeconds((long) launched.incrementAndGet())
                .build();
        requireSuccess(
                launch("/bin/true").with(fields -> fields.setLimits(limits)).send());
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
