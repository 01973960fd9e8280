package dev.slotgate.cli;

import dev.slotgate.events.Request;
import dev.slotgate.schemas.Keyword;
import dev.slotgate.schemas.Kind;
import dev.slotgate.schemas.Requests;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** The flags for the fields that every kind of request has. */
public final class RequestFlags {
    @Option(names = "--id", paramLabel = "ID", description = "The same id and fields run once. Default: a new id.")
    @Nullable
    String id;

    @Option(names = "--host", paramLabel = "HOST", description = "Where to run, if the policy has several hosts.")
    @Nullable
    String host;

    @Option(
            names = {"--label", "--labels"},
            paramLabel = "KEY=VALUE",
            description = "Echoed in the result and in denials.")
    List<String> labels = new ArrayList<>();

    @Option(names = "--user", paramLabel = "USER", description = "The owner, by name.")
    @Nullable
    String user;

    @Option(names = "--slot", paramLabel = "SLOT", description = "The owner, by slot.")
    @Nullable
    String slot;

    @Option(names = "--account", paramLabel = "app", description = "Act as the app account, not as a slot.")
    @Nullable
    String account;

    public Request.Builder request(Kind kind, CommandLine command) {
        return Request.newBuilder()
                .setKind(kind.word())
                .setId(id == null ? Requests.newId() : id)
                .setHost(host)
                .setLabels(pairs(command, "--label", labels))
                .setUser(user)
                .setSlot(slot)
                .setAccount(account == null ? null : account.toLowerCase(Locale.ROOT));
    }

    /** Splits at the first equals sign, and keeps quotes: picocli's own maps would interpret them. */
    public static Map<String, String> pairs(CommandLine command, String flag, List<String> words) {
        Map<String, String> pairs = new LinkedHashMap<>();
        for (String word : words) {
            int sign = word.indexOf('=');
            if (sign < 1) {
                throw new ParameterException(command, flag + " takes KEY=VALUE, not \"" + word + "\"");
            }
            String key = word.substring(0, sign);
            if (pairs.put(key, word.substring(sign + 1)) != null) {
                throw new ParameterException(command, flag + " names \"" + key + "\" twice");
            }
        }
        return pairs;
    }

    /** The wire spelling of a flag's keyword, or null if the flag is absent. */
    public static <K extends Enum<K> & Keyword> @Nullable String keyword(
            CommandLine command, String flag, Class<K> type, @Nullable String word) {
        if (word == null) {
            return null;
        }
        return Keyword.parse(type, word)
                .orElseThrow(() -> new ParameterException(
                        command, flag + " takes one of " + Keyword.choices(type) + ", not \"" + word + "\""))
                .word();
    }
}
