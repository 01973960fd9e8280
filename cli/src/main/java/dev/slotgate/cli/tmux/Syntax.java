package dev.slotgate.cli.tmux;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * As much of a tmux command's syntax as it takes to find its target.
 *
 * @param valueFlags the flags that take a value
 * @param targetKind what {@code -t} names: a session, window, pane or client
 */
record Syntax(String name, String alias, String valueFlags, String targetKind) {
    private static final List<Syntax> ALL = Stream.of("""
            attach-session attach cft session, bind-key bind NT -, break-pane breakp Fnst window,
            capture-pane capturep ESbt pane, choose-buffer - FKOft pane, choose-client - FKOft pane,
            choose-tree - FKOft pane, clear-history clearhist t pane, clear-prompt-history clearphist T -,
            clock-mode - t pane, command-prompt - ITpt client, confirm-before confirm cpt client, copy-mode - st pane,
            customize-mode - Fft pane, delete-buffer deleteb b -, detach-client detach Est client,
            display-menu menu CHSTbcstxy pane, display-message display Fcdt pane,
            display-popup popup STbcdehstwxy pane, display-panes displayp dt client, find-window findw t pane,
            has-session has t session, if-shell if t pane, join-pane joinp lpst pane, kill-pane killp t pane,
            kill-server - - -, kill-session - t session, kill-window killw t window, last-pane lastp t window,
            last-window last t session, link-window linkw st window, list-buffers lsb Ff -,
            list-clients lsc Fft session, list-commands lscm F -, list-keys lsk PT -, list-panes lsp FOft window,
            list-sessions ls FOf -, list-windows lsw FOft session, load-buffer loadb bt client,
            lock-client lockc t client, lock-server lock - -, lock-session locks t session, move-pane movep lpst pane,
            move-window movew st window, new-session new Fcefnstxy session, new-window neww Fcent window,
            next-layout nextl t window, next-window next t session, paste-buffer pasteb bst pane,
            pipe-pane pipep t pane, previous-layout prevl t window, previous-window prev t session,
            refresh-client refresh ABCfrt client, rename-session rename t session, rename-window renamew t window,
            resize-pane resizep txy pane, resize-window resizew txy window, respawn-pane respawnp cet pane,
            respawn-window respawnw cet window, rotate-window rotatew t window, run-shell run cdt pane,
            save-buffer saveb b -, select-layout selectl t pane, select-pane selectp Tt pane,
            select-window selectw t window, send-keys send Nct pane, send-prefix - t pane, server-access - t pane,
            set-buffer setb bnt client, set-environment setenv t session, set-hook - t pane, set-option set t pane,
            set-window-option setw t window, show-buffer showb b -, show-environment showenv t session,
            show-hooks - t pane, show-messages showmsgs t client, show-options show t pane,
            show-prompt-history showphist T -, show-window-options showw t window, source-file source t -,
            split-window splitw Fcelpt pane, start-server start - -, suspend-client suspendc t client,
            swap-pane swapp st pane, swap-window swapw st window, switch-client switchc Tct session,
            unbind-key unbind T -, unlink-window unlinkw t window, wait-for wait - -,
            """.strip().split(",\\s*"))
            .map(row -> row.split(" ", -1))
            .map(row -> new Syntax(row[0], row[1], row[2], row[3]))
            .toList();

    /** By its name, its alias or a prefix that no other has. */
    static Syntax of(String written) throws TmuxError {
        String word = Set.of("split-pane", "splitp").contains(written) ? "split-window" : written;
        List<Syntax> exact = ALL.stream()
                .filter(each -> each.name.equals(word) || (each.alias.equals(word) && !word.equals("-")))
                .toList();
        List<Syntax> found = exact.isEmpty()
                ? ALL.stream().filter(each -> each.name.startsWith(word)).toList()
                : exact;
        if (found.size() == 1) {
            return found.get(0);
        }
        throw new TmuxError(
                found.isEmpty()
                        ? "unknown command: " + word
                        : "ambiguous command: " + word + ", could be: "
                                + found.stream().map(Syntax::name).collect(Collectors.joining(", ")));
    }
}
