package dev.slotgate.policy.identity;

import dev.slotgate.events.Request;
import dev.slotgate.policy.FolderNames;
import dev.slotgate.policy.Policy;
import dev.slotgate.schemas.AbsolutePath;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Finds the slots whose run folders a command's text names. It runs no shell, so a path that the command computes
 * escapes it; the sandbox still denies that path to every other slot.
 */
final class Scripts {
    private static final Set<String> CHANGE_FOLDER = Set.of("cd", "pushd");

    /** Keeps a long chain of {@code cd} from making the search quadratic. */
    private static final int MAX_FOLLOWED_DEPTH = 64;

    private final Policy policy;
    private final AbsolutePath runFolders;
    private final AbsolutePath home;
    private final AbsolutePath cwd;
    private final Map<String, Witness.Script> found = new LinkedHashMap<>();

    private Scripts(Request request, Policy policy) {
        this.policy = policy;
        this.runFolders = policy.slotRoot().resolve(FolderNames.RUN);
        // Whose HOME it is makes no difference to a path that climbs out of it.
        this.home = policy.slotRoot().resolve(FolderNames.HOME).resolve("slot");
        this.cwd = Optional.ofNullable(request.getCwd())
                .or(() -> Optional.ofNullable(request.getOutputDir()))
                .map(policy.workspace()::resolve)
                .orElse(home);
    }

    /** One witness for each slot that is named. */
    static List<Witness.Script> in(Request request, Policy policy) {
        Scripts scripts = new Scripts(request, policy);
        ShellWords words = new ShellWords(Stream.of(policy.workspace(), policy.slotRoot())
                .flatMap(root -> root.names().stream())
                .toList());
        for (String argument : request.getCommand()) {
            words.readingsOf(argument).forEach(scripts::search);
        }
        return List.copyOf(scripts.found.values());
    }

    private void search(List<String> words) {
        AbsolutePath current = cwd;
        String previous = "";
        for (String word : words) {
            boolean entered = CHANGE_FOLDER.contains(previous);
            // Without a slash a word is no evidence of a path: in a run folder, "echo" would name a script.
            if (entered || word.contains("/")) {
                AbsolutePath path = resolve(current, word);
                consider(word, path);
                consider(word, resolve(cwd, word));
                consider(word, resolve(policy.workspace(), word));
                if (entered && path.depth() <= MAX_FOLLOWED_DEPTH) {
                    current = path;
                }
            }
            previous = word;
        }
    }

    private AbsolutePath resolve(AbsolutePath base, String word) {
        int slash = word.indexOf('/');
        String first = slash < 0 ? word : word.substring(0, slash);
        String rest = "." + word.substring(first.length());
        return switch (first) {
            case "~", "$HOME" -> home.resolve(rest);
            case "$SLOTGATE_WORKSPACE" -> policy.workspace().resolve(rest);
            case "$PWD" -> base.resolve(rest);
            default -> base.resolve(word);
        };
    }

    private void consider(String written, AbsolutePath path) {
        if (path.isBelow(runFolders)) {
            policy.slot(path.namesBelow(runFolders).get(0))
                    .ifPresent(slot -> found.putIfAbsent(
                            slot.name(), new Witness.Script(slot.user(), slot.name(), written, path)));
        }
    }
}
