package dev.slotgate.cli.audit;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A place in the audit topic, which may lie between two lines of one event. It is written as the topic's id and then, for each
 * partition, a dot and an offset, with an underscore and the number of lines if some of that event's have been printed.
 */
final class ReplayCursor {
    private static final Pattern FORM = Pattern.compile("t[\\w-]{22}(\\.[0-9]{1,18}(_[0-9]{1,9})?)+");

    private record Place(long offset, int lines) {}

    private final String topicId;
    private final Map<Integer, Place> places = new TreeMap<>();

    ReplayCursor(String topicId) {
        this.topicId = topicId;
    }

    static Optional<ReplayCursor> parse(String written) {
        String text = written.replace("\uFEFF", "").strip();
        if (!FORM.matcher(text).matches()) {
            return Optional.empty();
        }
        List<String> parts = List.of(text.substring(1).split("\\.", -1));
        ReplayCursor cursor = new ReplayCursor(parts.get(0));
        for (String part : parts.subList(1, parts.size())) {
            String[] numbers = (part + "_0").split("_", -1);
            cursor.move(cursor.places.size(), Long.parseLong(numbers[0]), Integer.parseInt(numbers[1]));
        }
        return Optional.of(cursor);
    }

    String topicId() {
        return topicId;
    }

    /** Empty for a partition that has been added since. */
    Optional<Long> offset(int partition) {
        return Optional.ofNullable(places.get(partition)).map(Place::offset);
    }

    int linesPrinted(int partition, long offset) {
        Place place = places.get(partition);
        return place != null && place.offset() == offset ? place.lines() : 0;
    }

    void move(int partition, long offset, int lines) {
        places.put(partition, new Place(offset, lines));
    }

    @Override
    public String toString() {
        return places.values().stream()
                .map(place -> "." + place.offset() + (place.lines() == 0 ? "" : "_" + place.lines()))
                .collect(Collectors.joining("", "t" + topicId, ""));
    }
}
