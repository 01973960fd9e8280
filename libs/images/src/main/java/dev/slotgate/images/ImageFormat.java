package dev.slotgate.images;

import java.util.List;
import java.util.Locale;

/** A format that can be published. */
public enum ImageFormat {
    PNG,
    JPEG,
    WEBP;

    /** The format as results and events spell it. */
    public String word() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Whether the name ends in one of this format's extensions, in any letter case. */
    public boolean fitsName(String fileName) {
        return extensions().stream().anyMatch(fileName.toLowerCase(Locale.ROOT)::endsWith);
    }

    private List<String> extensions() {
        return switch (this) {
            case PNG -> List.of(".png", ".apng");
            case JPEG -> List.of(".jpg", ".jpeg", ".jpe", ".jfif");
            case WEBP -> List.of(".webp");
        };
    }
}
