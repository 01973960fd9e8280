package dev.slotgate.standalone.state;

import dev.slotgate.cli.Fault;
import dev.slotgate.cli.instance.Caller;
import dev.slotgate.client.SlotgateHome;
import dev.slotgate.standalone.broker.Endpoint;
import dev.slotgate.standalone.broker.Ports;
import dev.slotgate.standalone.broker.Secret;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A state folder that this process alone holds, and that only its owner can enter. */
public final class InstanceFolder implements AutoCloseable {
    private static final int LOCK_TRIES = 20;
    private static final Duration LOCK_PAUSE = Duration.ofMillis(25);
    private static final int STICKY = 01000;

    private final SlotgateHome home;
    private final FileChannel lock;

    private InstanceFolder(SlotgateHome home, FileChannel lock) {
        this.home = home;
        this.lock = lock;
    }

    /** Creates what is missing, and fails if another instance holds the folder. */
    public static InstanceFolder claim(SlotgateHome named) {
        try {
            SlotgateHome home = new SlotgateHome(makePrivate(named.folder()));
            if (Files.exists(home.clientProperties()) && !Files.exists(home.instanceLock())) {
                throw new Fault(home.clientProperties() + " names an outside broker, and would be replaced: set "
                        + SlotgateHome.VARIABLE + " to another folder");
            }
            InstanceFolder state = new InstanceFolder(home, lock(home));
            state.layOut();
            return state;
        } catch (IOException e) {
            throw new Fault("cannot use the state folder " + named.folder(), e);
        }
    }

    public Path folder() {
        return home.folder();
    }

    public Path broker() {
        return folder().resolve("broker");
    }

    public Path signingKey() {
        return folder().resolve("keys/signing.pem");
    }

    public Path trustedKeys() {
        return folder().resolve("keys/trusted");
    }

    public Path artifact() {
        return folder().resolve("artifact");
    }

    public Path launcher() {
        return home.launcherState();
    }

    public Path audit() {
        return folder().resolve("audit");
    }

    public Path unprivileged() {
        return home.unprivileged();
    }

    public Path scratch() {
        return folder().resolve("tmp");
    }

    Path starterPolicy() {
        return home.starterPolicy();
    }

    public Path token() {
        return home.token();
    }

    /**
     * Settles where the broker listens, and writes that to {@code client.properties}. The password lasts, and port 0
     * prefers the last port, so that clients find the broker again after a restart.
     */
    public Endpoint endpoint(int wantedPort) throws IOException {
        Path lastPort = folder().resolve("broker.port");
        String last = Files.exists(lastPort) ? Files.readString(lastPort).strip() : "";
        int port = wantedPort == 0 && last.matches("\\d{1,5}")
                ? Ports.prefer(Integer.parseInt(last))
                : Ports.require(wantedPort, "--port");
        write(lastPort, port + "\n");
        Endpoint endpoint = new Endpoint(port, secret(folder().resolve("keys/broker.password")));
        write(
                home.clientProperties(),
                new TreeMap<>(endpoint.clientSettings())
                        .entrySet().stream()
                                .map(setting -> setting.getKey() + "=" + setting.getValue() + "\n")
                                .collect(Collectors.joining()));
        return endpoint;
    }

    /** Tells other commands that the instance is ready. */
    public void announce(String consoleUrl, Path policyFile) throws IOException {
        write(home.policyPath(), policyFile + "\n");
        write(home.consoleUrl(), consoleUrl + "\n");
    }

    public void withdraw() throws IOException {
        Files.deleteIfExists(home.consoleUrl());
    }

    /** The lock file stays: without it, {@code client.properties} would stand for an outside broker. */
    @Override
    public void close() throws IOException {
        lock.close();
    }

    /** Readers see all of the text or none, and the file is its owner's alone from the start. */
    void write(Path file, String text) throws IOException {
        Path draft = Files.createTempFile(scratch(), "draft", null);
        Files.writeString(draft, text, StandardOpenOption.WRITE, StandardOpenOption.DSYNC);
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    }

    private void layOut() throws IOException {
        withdraw();
        if (Files.exists(scratch())) {
            try (Stream<Path> leftovers = Files.walk(scratch())) {
                for (Path leftover : leftovers.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(leftover);
                }
            }
        }
        DiskSpace.shortage(folder()).ifPresent(shortage -> {
            throw new Fault(shortage);
        });
        for (Path folder : List.of(broker(), trustedKeys(), launcher(), artifact(), audit(), scratch())) {
            Files.createDirectories(
                    folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        }
        secret(token());
    }

    private Secret secret(Path file) throws IOException {
        if (!Files.exists(file) || Files.size(file) == 0) {
            write(file, Secret.generate().text() + "\n");
        }
        return new Secret(Files.readString(file).strip());
    }

    private static Path makePrivate(Path named) throws IOException {
        OpenFolders.create(named);
        Path folder = named.toRealPath();
        long owner = Integer.toUnsignedLong((int) Files.getAttribute(folder, "unix:uid"));
        if (owner != Caller.process().uid()) {
            throw new Fault("the state folder " + folder + " belongs to uid " + owner
                    + ", who could read its keys: set " + SlotgateHome.VARIABLE + " to a folder of your own");
        }
        if (!Files.exists(new SlotgateHome(folder).instanceLock()) && isInOtherUse(folder)) {
            throw new Fault("the folder " + folder + " is in use for something else: set " + SlotgateHome.VARIABLE
                    + " to a new or empty folder");
        }
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx------"));
        return folder;
    }

    /** Closing such a folder to others, or emptying its tmp, would do harm. */
    private static boolean isInOtherUse(Path folder) throws IOException {
        return ((int) Files.getAttribute(folder, "unix:mode") & STICKY) != 0 || Files.exists(folder.resolve("tmp"));
    }

    /** Tries several times, because other commands take the lock for an instant to see whether it is held. */
    private static FileChannel lock(SlotgateHome home) throws IOException {
        FileChannel channel = FileChannel.open(
                home.instanceLock(),
                Set.of(StandardOpenOption.CREATE, StandardOpenOption.WRITE),
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
        for (int i = 0; i < LOCK_TRIES; i++) {
            if (channel.tryLock() != null) {
                return channel;
            }
            LockSupport.parkNanos(LOCK_PAUSE.toNanos());
        }
        channel.close();
        throw new Fault("an instance is already running in " + home.folder() + ": stop it, or set "
                + SlotgateHome.VARIABLE + " to another folder");
    }
}
