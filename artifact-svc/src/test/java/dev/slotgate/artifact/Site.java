package dev.slotgate.artifact;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.slotgate.artifact.publishing.PublishProgress;
import dev.slotgate.artifact.publishing.Publishing;
import dev.slotgate.artifact.scopes.Scopes;
import dev.slotgate.artifact.state.RecordedDrafts;
import dev.slotgate.events.Approved;
import dev.slotgate.events.Artifact;
import dev.slotgate.events.ModeChange;
import dev.slotgate.events.Notice;
import dev.slotgate.events.Request;
import dev.slotgate.hostfs.Credentials;
import dev.slotgate.hostfs.Drafts;
import dev.slotgate.hostfs.folders.OwnFolders;
import dev.slotgate.images.Images;
import dev.slotgate.policy.Policy;
import dev.slotgate.policy.PolicyFile;
import dev.slotgate.policy.PolicyState;
import dev.slotgate.policy.Rules;
import dev.slotgate.policy.Verdict;
import dev.slotgate.schemas.AbsolutePath;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Refusal;
import dev.slotgate.schemas.RefusedException;
import dev.slotgate.schemas.Text;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** The service without its broker, over a temporary folder. Alice has slot08 where slots can work; carol has none. */
final class Site implements PublishProgress {
    static final int SERVICE = 61000;
    static final int SHARED = 61001;
    static final int SLOT = 61008;
    static final int OTHER_SLOT = 61009;
    static final boolean ROOT = Credentials.process().uid() == 0;
    static final byte[] IMAGE = png(8, 1);

    final Path root;
    final Path workspace;
    final Policy policy;
    final List<ModeChange> changes = new CopyOnWriteArrayList<>();
    final List<Notice> notices = new CopyOnWriteArrayList<>();
    volatile Instant now = Instant.parse("2030-01-01T00:00:00Z");
    /** What a step does between validation and the write. */
    ThrowingCallable meanwhile = () -> {};

    private Scopes scopes;
    private Publishing publishing;

    Site(Path root) throws Exception {
        this(root, ROOT);
    }

    Site(Path root, boolean slots) throws Exception {
        this.root = root;
        this.workspace = root.resolve("ws");
        long uid = slots ? SERVICE : Credentials.process().uid();
        long gid = slots ? SERVICE : Credentials.process().gid();
        String text = """
                workspace: ROOT/ws
                slotRoot: ROOT/slots
                scopeRoot: ROOT/run/scopes
                secretsDir: ROOT/secrets
                hosts: [local]
                service: {uid: %d, gid: %d}
                sharedGid: %d
                appAccount: allow
                headlessScopes: 2
                """.formatted(uid, gid, slots ? SHARED : gid).replace("ROOT", root.toString())
                + (slots ? "slots: {slot08: {user: alice, uid: 61008, gid: 61008}}\n" : "");
        policy = PolicyFile.read(Files.writeString(root.resolve("policy.yaml"), text));
        restart();
    }

    static void assumeRoot() {
        assumeTrue(ROOT, "slots need root");
    }

    void restart() throws IOException {
        Path state = root.resolve("state");
        Drafts drafts = new RecordedDrafts(state);
        scopes = new Scopes(state, drafts, () -> now);
        OwnFolders own = new OwnFolders(List.of(policy.workspace().resolve("keys")));
        publishing = new Publishing(state, scopes, own, drafts, Images::validate);
        tidy();
    }

    void tidy() {
        scopes.tidy(Optional.of(policy.scopeRoot()));
    }

    static Request.Builder request(String kind, String connection) {
        return Request.newBuilder().setKind(kind).setId("test").setUser("alice").setConnection(connection);
    }

    /** Returns the staging folder. */
    Path open(String connection, String transport) throws Exception {
        return open(request("open-scope", connection).setTransport(transport));
    }

    Path open(Request.Builder request) throws Exception {
        AbsolutePath staging =
                scopes.open(request.build(), approve(request), policy).staging();
        return Path.of(staging.toString());
    }

    void close(String connection) throws Exception {
        Request.Builder request = request("close-scope", connection);
        scopes.close(request.build(), approve(request), policy);
    }

    /** Saves {@code shot.png} in the scope {@code main}. */
    Path stage(byte[] content) throws Exception {
        Path file = Files.write(open("main", "extension").resolve("shot.png"), content);
        return Files.setAttribute(file, "unix:mode", 0660);
    }

    /** Of {@code shot.png}, with the destination's first folder as the grant. */
    static Request.Builder publishing(String destination) {
        return request("publish", "main")
                .setSource("shot.png")
                .setDestination(destination)
                .setWrite(List.of(destination.substring(0, destination.indexOf('/'))));
    }

    Artifact publish(String destination) throws RefusedException {
        return publish(publishing(destination));
    }

    Artifact publish(Request.Builder request) throws RefusedException {
        return publishing.publish(request.build(), approve(request), policy, this);
    }

    ArtifactService service() {
        return new ArtifactService(scopes, publishing, () -> new PolicyState.Loaded(policy));
    }

    Approved approve(Request.Builder request) throws RefusedException {
        Verdict verdict = Rules.decide(request.build(), policy);
        if (verdict instanceof Verdict.Refuse refuse) {
            throw refuse.refusal().exception();
        }
        return ((Verdict.Allow) verdict).approved();
    }

    static Refusal assertRefused(Code code, ThrowingCallable call) {
        RefusedException refused = catchThrowableOfType(RefusedException.class, call);
        assertThat(refused).hasMessageStartingWith("[" + code + "]");
        return refused.refusal();
    }

    /** Also that no name, owner, mode or size has changed. */
    Refusal assertRefusedWithoutTrace(Code code, Request.Builder request) throws IOException {
        Map<Path, String> before = snapshot();
        Refusal refusal = assertRefused(code, () -> publish(request));
        assertThat(snapshot()).isEqualTo(before);
        return refusal;
    }

    private Map<Path, String> snapshot() throws IOException {
        Map<Path, String> states = new TreeMap<>();
        try (Stream<Path> paths = Files.walk(root)) {
            for (Path path : paths.toList()) {
                states.put(path, state(path) + Files.readAttributes(path, "unix:ino,size", NOFOLLOW_LINKS));
            }
        }
        return states;
    }

    Path folder(String name, int uid, int gid, int mode) throws IOException {
        return own(Files.createDirectories(workspace.resolve(name)), uid, gid, mode);
    }

    static Path own(Path path, int uid, int gid, int mode) throws IOException {
        Files.setAttribute(path, "unix:uid", uid);
        Files.setAttribute(path, "unix:gid", gid);
        return Files.setAttribute(path, "unix:mode", mode);
    }

    /** As in {@code 0:0 0755}. */
    static String state(Path path) throws IOException {
        Map<String, Object> status = Files.readAttributes(path, "unix:uid,gid,mode", NOFOLLOW_LINKS);
        return status.get("uid") + ":" + status.get("gid") + " " + Text.mode((int) status.get("mode"));
    }

    /** Noise, so that its size grows with its side. */
    static byte[] png(int side, long seed) {
        BufferedImage image = new BufferedImage(side, side, BufferedImage.TYPE_INT_RGB);
        image.setRGB(0, 0, side, side, new Random(seed).ints((long) side * side).toArray(), 0, side);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try {
            ImageIO.write(image, "png", bytes);
        } catch (IOException e) {
            throw new AssertionError(e);
        }
        return bytes.toByteArray();
    }

    @Override
    public void changed(ModeChange change) {
        changes.add(change);
    }

    @Override
    public void prepared() {
        try {
            meanwhile.call();
        } catch (Throwable e) {
            throw new AssertionError(e);
        }
    }

    @Override
    public void notice(Notice notice) {
        notices.add(notice);
    }
}
