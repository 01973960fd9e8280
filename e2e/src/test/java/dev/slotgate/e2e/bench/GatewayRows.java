package dev.slotgate.e2e.bench;

import static dev.slotgate.e2e.bench.Table.millis;

import dev.slotgate.e2e.gateway.HttpCaller;
import dev.slotgate.e2e.harness.Draft;
import dev.slotgate.e2e.harness.Instance;
import dev.slotgate.schemas.Requests;
import java.io.InputStream;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A launch over HTTP, and what open streams cost. */
final class GatewayRows {
    private static final int STREAMS = 500;
    private static final int WAVES = 4;

    private GatewayRows() {}

    static void measure(Instance instance) throws Exception {
        HttpCaller caller = HttpCaller.add(instance, "bench", "alice");
        Supplier<Draft> launch = () -> Draft.launch(instance.client(), "/bin/true")
                .user("alice")
                .outputs(LaunchRows.GRANT + "/" + Requests.newId());
        Table.Trial overHttp = millis(() -> LaunchRows.requireSuccess(caller.send(launch.get())));
        for (int i = 0; i < 1000; i++) {
            overHttp.run();
        }
        Table.compare(
                "A launch through the gateway, against the Java client",
                " ms",
                500,
                overHttp,
                millis(() -> LaunchRows.requireSuccess(launch.get().send())));

        Footprint none = Footprint.of(instance);
        List<Footprint> waves = new ArrayList<>();
        for (int wave = 0; wave < WAVES; wave++) {
            waves.add(withStreamsOpen(instance, HttpCaller.add(instance, "wave" + wave, "alice")));
        }
        Table.single(
                "Memory with 500 streams open, against none",
                " MB",
                waves.get(0).residentMb(),
                none.residentMb());
        Table.single(
                "With the fourth 500, against the first",
                " MB",
                waves.get(WAVES - 1).residentMb(),
                waves.get(0).residentMb());
        Table.single(
                "Threads with 500 streams open, against none",
                "",
                waves.get(WAVES - 1).threads(),
                none.threads());
    }

    /** Fifty streams each of ten launches that print a line ten times a second, for eight seconds. */
    private static Footprint withStreamsOpen(Instance instance, HttpCaller caller) throws Exception {
        List<Draft> steps = Stream.generate(
                        () -> Draft.launch(null, "sh", "-c", "for n in $(seq 80); do echo $n; sleep 0.1; done"))
                .limit(10)
                .toList();
        List<HttpResponse<InputStream>> streams = new ArrayList<>();
        for (int i = 0; i < STREAMS; i++) {
            streams.add(caller.stream(steps.get(i % steps.size())));
        }
        Footprint open = Footprint.of(instance);
        for (HttpResponse<InputStream> stream : streams) {
            if (!HttpCaller.rest(stream).contains("SUCCEEDED")) {
                throw new IllegalStateException("a stream ended without its result");
            }
        }
        return open;
    }
}
