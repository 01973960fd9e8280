package dev.slotgate.cli.demo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.slotgate.cli.audit.AuditRecord;
import dev.slotgate.cli.instance.TemporaryFolder;
import dev.slotgate.client.ArtifactSubscription;
import dev.slotgate.events.Artifact;
import dev.slotgate.events.Request;
import dev.slotgate.events.Result;
import dev.slotgate.events.Scope;
import dev.slotgate.events.Status;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Kind;
import dev.slotgate.schemas.Transport;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import javax.imageio.ImageIO;

/** A stand-in for a browser daemon is told to save one page twice: in the host's /tmp, and in its scope's staging. */
final class LostScreenshot implements Incident {
    private static final String ID = "lost-screenshot";
    private static final String PAGE = "page.png";
    private static final String DAEMON = """
            mkfifo "$BROWSER_SOCKET_DIR/orders"
            while read -r file && [ "$file" != quit ]; do
                cat page.png > "$file"
            done < "$BROWSER_SOCKET_DIR/orders"
            """;

    @Override
    public String title() {
        return "Lost screenshot";
    }

    @Override
    public String history() {
        return "A long-lived browser daemon saved to a staging folder that its private /tmp hid.";
    }

    @Override
    public void play(Stage stage, Site site) throws IOException {
        byte[] png = png();
        site.file(site.path("browser/" + PAGE), png);
        site.file(site.path("browser/daemon.sh"), DAEMON.getBytes(UTF_8));

        Scope scope = stage.send(request(Kind.OPEN_SCOPE, ID + "-scope", site).setTransport(Transport.HEADLESS.word()))
                .getScope();
        if (scope == null) {
            throw new IOException("the scope did not open");
        }
        saveTwice(stage, site, scope);
        publish(stage, site, scope, png);
    }

    private static void saveTwice(Stage stage, Site site, Scope scope) throws IOException {
        CompletableFuture<Result> daemon = stage.start(request(Kind.LAUNCH, ID, site)
                .setCommand(List.of("sh", "daemon.sh"))
                .setCwd("browser")
                .setRead(List.of("browser")));
        Path fifo = Path.of(scope.getDir(), "orders");
        if (!Stage.eventually(() -> Files.exists(fifo) || daemon.isDone()) || daemon.isDone()) {
            stage.await(ID, daemon);
            throw new IOException("the daemon did not start");
        }
        // Opened for reading too, so that neither a slow daemon nor a dead one can block this.
        try (TemporaryFolder shared = TemporaryFolder.create(Path.of("/tmp"), "staging-");
                FileChannel orders = FileChannel.open(fifo, READ, WRITE, NOFOLLOW_LINKS)) {
            Path lost = shared.path().resolve(PAGE);
            stage.meanwhile("The daemon is told to save to a new folder in the host's /tmp, then to its staging.");
            orders.write(UTF_8.encode(lost + "\n" + Path.of(scope.getStagingDir(), PAGE) + "\nquit\n"));
            AuditRecord record = stage.audit(stage.await(ID, daemon));
            stage.check(
                    "the save to /tmp got ENOENT, and is on record with its cause",
                    () -> Files.notExists(lost)
                            && Stage.denials(record, Code.PRIVATE_MOUNT)
                                    .anyMatch(denial -> "ENOENT".equals(denial.getErrno())));
        }
    }

    private static void publish(Stage stage, Site site, Scope scope, byte[] png) {
        CompletableFuture<Artifact> heard = new CompletableFuture<>();
        ArtifactSubscription relay = stage.relay(event -> heard.complete(event.getArtifact()));
        try (relay) {
            Result result = stage.send(request(Kind.PUBLISH, ID + "-publish", site)
                    .setSource(PAGE)
                    .setDestination("shots/" + PAGE)
                    .setWrite(List.of("shots")));
            stage.check(
                    "shots/page.png has the very bytes that the daemon saved, and staging is empty again",
                    () -> Arrays.equals(Files.readAllBytes(site.path("shots/" + PAGE)), png)
                            && Files.notExists(Path.of(scope.getStagingDir(), PAGE)));
            stage.check(
                    "a relay heard of it on slotgate.artifacts",
                    () -> result.getStatus() == Status.SUCCEEDED
                            && Stage.eventually(heard::isDone)
                            && Objects.equals(heard.join(), result.getArtifact()));
        }
    }

    private static Request.Builder request(Kind kind, String id, Site site) {
        return Stage.request(kind, id).setUser(site.user()).setConnection("tab-1");
    }

    private static byte[] png() throws IOException {
        BufferedImage gradient = new BufferedImage(256, 160, BufferedImage.TYPE_INT_RGB);
        for (int y = 0; y < gradient.getHeight(); y++) {
            for (int x = 0; x < gradient.getWidth(); x++) {
                gradient.setRGB(x, y, (x << 16) | (y << 8) | 0xC0);
            }
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        ImageIO.setUseCache(false);
        ImageIO.write(gradient, "png", bytes);
        return bytes.toByteArray();
    }
}
