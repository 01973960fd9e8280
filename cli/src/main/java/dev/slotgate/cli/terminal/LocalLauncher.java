package dev.slotgate.cli.terminal;

import dev.slotgate.cli.Fault;
import dev.slotgate.client.SlotgateHome;
import dev.slotgate.terminal.LauncherSocket;
import dev.slotgate.terminal.Message;
import dev.slotgate.terminal.MessageChannel;
import java.io.IOException;
import java.net.SocketException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The launcher on this host. Whatever goes wrong with it is a {@link Fault}. */
public record LocalLauncher(LauncherSocket socket) {
    private static final String VARIABLE = "SLOTGATE_LAUNCHER_STATE";

    /** The one that {@code SLOTGATE_LAUNCHER_STATE} names, or else that of the caller's instance. */
    public static LocalLauncher locate() {
        String named = System.getenv().getOrDefault(VARIABLE, "");
        return named.isEmpty() ? of(SlotgateHome.locate()) : new LocalLauncher(new LauncherSocket(Path.of(named)));
    }

    public static LocalLauncher of(SlotgateHome home) {
        return new LocalLauncher(new LauncherSocket(home.launcherState()));
    }

    /** Oldest first. */
    public List<Message.Running> launches() {
        List<Message.Running> launches = new ArrayList<>();
        try (MessageChannel line = ask(new Message.ListLaunches())) {
            while (next(line, Message.class) instanceof Message.Running launch) {
                launches.add(launch);
            }
        } catch (IOException e) {
            throw new Fault("cannot hear the launcher", e);
        }
        return launches;
    }

    /** Asks for the standard streams of a launch that is yet to be sent. */
    public MessageChannel pipe(String id) {
        MessageChannel line = ask(new Message.Pipe(id));
        next(line, Message.Done.class);
        return line;
    }

    /** Connects and sends the request. */
    MessageChannel ask(Message request) {
        MessageChannel line = connect();
        try {
            line.send(request);
        } catch (IOException e) {
            // A launcher that turns a caller away does not wait for the request, and has said why.
            next(line, Message.class);
            throw new Fault("the launcher took no request", e);
        }
        return line;
    }

    static <T extends Message> T next(MessageChannel line, Class<T> expected) {
        try {
            Message answer = line.receive().orElseThrow(() -> new Fault("the launcher hung up without an answer"));
            if (answer instanceof Message.Failure failure) {
                throw new Fault(failure.reason());
            }
            if (!expected.isInstance(answer)) {
                throw new Fault("the launcher gave an unexpected answer: do the versions differ?");
            }
            return expected.cast(answer);
        } catch (IOException e) {
            throw new Fault("cannot hear the launcher", e);
        }
    }

    private MessageChannel connect() {
        try {
            return socket.connect();
        } catch (IOException e) {
            if (e instanceof AccessDeniedException || "Permission denied".equals(e.getMessage())) {
                throw new Fault("permission denied on " + socket.path()
                        + ": only the launcher's owner may reach its launches; run this as that account");
            }
            if (e instanceof NoSuchFileException || e instanceof SocketException) {
                throw new Fault("no launcher is running in " + socket.state() + ": run this on the launch's host, with "
                        + SlotgateHome.VARIABLE + " set as for 'slotgate up', or " + VARIABLE + " as for the service");
            }
            throw new Fault("cannot reach " + socket.path(), e);
        }
    }
}
