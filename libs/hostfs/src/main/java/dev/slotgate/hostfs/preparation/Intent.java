package dev.slotgate.hostfs.preparation;

import dev.slotgate.events.Place;
import dev.slotgate.hostfs.Ownership;
import dev.slotgate.schemas.AbsolutePath;

/**
 * What a plan wants of one folder.
 *
 * @param cause the place for whose sake it is wanted
 * @param ifMissing what it is created as
 */
record Intent(AbsolutePath path, Place cause, Role role, Ownership ifMissing) {
    /** One intent for a folder that is wanted twice. A provided folder keeps the ownership that its layout gives it. */
    Intent and(Intent other, boolean provided) {
        Intent stronger = other.role.compareTo(role) > 0 ? other : this;
        return new Intent(path, stronger.cause, stronger.role, provided ? ifMissing : stronger.ifMissing);
    }

    Place place() {
        return within(path);
    }

    /** A folder's parent is reached as the folder is; a root's parent is a root. */
    Place parent() {
        return within(path.parent().orElseThrow());
    }

    private Place within(AbsolutePath folder) {
        boolean belowRoot = folder.isWithin(AbsolutePath.of(cause.getRoot()));
        return new Place(
                cause.getWritten(),
                folder.toString(),
                belowRoot ? cause.getRoot() : folder.toString(),
                cause.getArea());
    }
}
