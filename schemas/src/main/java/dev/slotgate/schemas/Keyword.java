package dev.slotgate.schemas;

import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;

/** One of the fixed words of a request. They travel as strings, so that a new word never breaks a reader. */
public interface Keyword {
    String name();

    /** The spelling on the wire, such as {@code open-scope}. */
    default String word() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** Finds a word in any letter case. */
    static <K extends Enum<K> & Keyword> Optional<K> parse(Class<K> type, String word) {
        for (K keyword : type.getEnumConstants()) {
            if (keyword.name().length() == word.length() && keyword.word().equalsIgnoreCase(word)) {
                return Optional.of(keyword);
            }
        }
        return Optional.empty();
    }

    /** Reads a word that admission has already accepted. */
    static <K extends Enum<K> & Keyword> K of(Class<K> type, String word) {
        return parse(type, word)
                .orElseThrow(() -> new IllegalArgumentException("\"" + word + "\" is not one of " + choices(type)));
    }

    /** All the words, for an error message. */
    static <K extends Enum<K> & Keyword> String choices(Class<K> type) {
        return Arrays.stream(type.getEnumConstants()).map(Keyword::word).collect(Collectors.joining(", "));
    }
}
