package dev.slotgate.cli.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import org.jspecify.annotations.Nullable;

/** A route of the API with its query, ready for a URL. */
record Search(String target) {
    /** Adds a parameter, unless its value is absent. */
    Search with(String name, @Nullable Object value) {
        if (value == null) {
            return this;
        }
        String encoded = URLEncoder.encode(value.toString(), UTF_8).replace("+", "%20");
        return new Search(target + (target.contains("?") ? "&" : "?") + name + "=" + encoded);
    }
}
