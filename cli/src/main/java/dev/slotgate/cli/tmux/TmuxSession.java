package dev.slotgate.cli.tmux;

import dev.slotgate.events.Request;
import dev.slotgate.schemas.Kind;
import dev.slotgate.schemas.Requests;
import dev.slotgate.terminal.Message;
import java.util.List;

/** A running launch that holds a tmux session. */
record TmuxSession(Message.Running launch) {
    static final String NAME_LABEL = "tmux.session";
    static final String SERVER_LABEL = "tmux.server";

    /** The slot that the flags named. Outside the canary, the app account runs in its place. */
    static final String SLOT_LABEL = "tmux.slot";

    /** A pane can stop its server, which must not hold up a command for all sessions. */
    private static final long ANSWER_SECONDS = 10;

    String name() {
        return launch.labels().getOrDefault(NAME_LABEL, "");
    }

    /** It has the launch's own witnesses, so that the identity rules choose the same account. */
    Request.Builder within(SandboxScripts.Script script) {
        List<String> command = launch.command();
        return asOwner(Kind.LAUNCH)
                .setWithin(launch.id())
                .setCwd(launch.cwd())
                .setCommand(script.command(
                        command.stream().skip(SandboxScripts.WITNESSES).toList()))
                .setEnv(script.env())
                .setTimeoutSeconds(script.mayWait() ? 0 : ANSWER_SECONDS);
    }

    Request cancel() {
        return asOwner(Kind.CANCEL).setTarget(launch.id()).build();
    }

    private Request.Builder asOwner(Kind kind) {
        return Request.newBuilder()
                .setKind(kind.word())
                .setId(Requests.newId())
                .setHost(launch.host())
                .setLabels(launch.labels())
                .setUser(launch.user())
                .setAccount(launch.account().equals(Requests.APP_ACCOUNT) ? Requests.APP_ACCOUNT : null);
    }
}
