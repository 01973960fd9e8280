package dev.slotgate.audit.store;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Some matches of a search, and where the rest start if there are more. Large rows make a page short. */
public record Page<T>(List<T> items, @Nullable Cursor next) {}
