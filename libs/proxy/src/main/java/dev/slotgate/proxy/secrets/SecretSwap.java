package dev.slotgate.proxy.secrets;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slotgate.schemas.Mask;
import dev.slotgate.schemas.egress.StepRules;
import io.netty.handler.codec.http.HttpHeaders;
import java.net.URLEncoder;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The secrets that are bound to one destination. */
final class SecretSwap {
    /** Each swap may make a request 64 KiB larger. */
    private static final int MOST_SWAPS = 16;

    private static final Pattern BASIC = Pattern.compile("(?i)(Basic +)([A-Za-z0-9+/]+={0,2})");

    private final Map<String, String> byPlaceholder = new HashMap<>();
    private final Pattern placeholders;
    private final List<byte[]> spellings;

    SecretSwap(List<StepRules.BoundSecret> secrets) {
        // Netty keeps a header as one character for each byte.
        secrets.forEach(secret -> byPlaceholder.put(
                secret.placeholder(), new String(secret.value().getBytes(UTF_8), ISO_8859_1)));
        placeholders = Pattern.compile(
                byPlaceholder.keySet().stream().map(Pattern::quote).collect(Collectors.joining("|")));
        spellings = secrets.stream()
                .flatMap(secret -> spellingsOf(secret.value()))
                .distinct()
                .map(text -> text.getBytes(UTF_8))
                .toList();
    }

    /** As a server may echo it: in text, JSON or a URL, or at any place in Basic credentials. */
    private static Stream<String> spellingsOf(String value) {
        String json = value.replace("\\", "\\\\").replace("\"", "\\\"");
        Stream<String> encoded = IntStream.range(0, 3).mapToObj(offset -> {
            byte[] shifted = (" ".repeat(offset) + value).getBytes(UTF_8);
            // Without the characters that its neighbours have a part in.
            return Base64.getEncoder().encodeToString(shifted).substring((offset * 4 + 2) / 3, shifted.length * 4 / 3);
        });
        return Stream.concat(
                Stream.of(value, json, json.replace("/", "\\/"), URLEncoder.encode(value, UTF_8)), encoded);
    }

    void fill(HttpHeaders headers) {
        int[] left = {MOST_SWAPS};
        UnaryOperator<String> swap = text -> placeholders
                .matcher(text)
                .replaceAll(found ->
                        Matcher.quoteReplacement(left[0]-- > 0 ? byPlaceholder.get(found.group()) : found.group()));
        rewrite(headers, UnaryOperator.identity(), value -> {
            Matcher basic = BASIC.matcher(value);
            if (!basic.matches()) {
                return swap.apply(value);
            }
            try {
                String credentials = new String(Base64.getDecoder().decode(basic.group(2)), ISO_8859_1);
                String filled = swap.apply(credentials);
                return filled.equals(credentials)
                        ? value
                        : basic.group(1) + Base64.getEncoder().encodeToString(filled.getBytes(ISO_8859_1));
            } catch (IllegalArgumentException notBase64) {
                return value;
            }
        });
    }

    Mask newMask() {
        return new Mask(spellings);
    }

    String mask(String text) {
        byte[] bytes = text.getBytes(ISO_8859_1);
        return spellings.stream().anyMatch(each -> each.length <= bytes.length)
                ? new String(newMask().last(bytes), ISO_8859_1)
                : text;
    }

    void mask(HttpHeaders headers) {
        rewrite(headers, this::mask, this::mask);
    }

    private static void rewrite(HttpHeaders headers, UnaryOperator<String> name, UnaryOperator<String> value) {
        if (!headers.isEmpty()) {
            List<Map.Entry<String, String>> all = headers.entries();
            headers.clear();
            all.forEach(header -> headers.add(name.apply(header.getKey()), value.apply(header.getValue())));
        }
    }
}
