package dev.slotgate.cli.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;

/** A route of the API with its query, ready for a URL. */
record Search(String target) {
    Search withLabels(List<String> labels, CommandSpec command) {
        Search search = this;
        for (String label : labels) {
            if (!label.contains("=")) {
                throw new ParameterException(command.commandLine(), "--label takes KEY=VALUE, not \"" + label + "\"");
            }
            search = search.with("label", label);
        }
        return search;
    }

    /** Adds a parameter, unless its value is absent. */
    Search with(String name, @Nullable Object value) {
        if (value == null) {
            return this;
        }
        String encoded = URLEncoder.encode(value.toString(), UTF_8).replace("+", "%20");
        return new Search(target + (target.contains("?") ? "&" : "?") + name + "=" + encoded);
    }
}
