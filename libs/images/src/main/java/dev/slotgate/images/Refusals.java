package dev.slotgate.images;

import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Refusal;
import dev.slotgate.schemas.RefusedException;

/** The ways in which an image is refused, each with its fix. */
final class Refusals {
    private Refusals() {}

    static RefusedException notAnImage(String message) {
        return Refusal.of(
                        Code.NOT_AN_IMAGE,
                        message,
                        "save it as PNG, JPEG or WebP, and publish once the writer has finished")
                .exception();
    }

    static RefusedException broken(ImageFormat format, String cause) {
        return notAnImage("the file is not a whole " + format + " image: " + cause);
    }

    static RefusedException tooLarge(String message) {
        return Refusal.of(Code.TOO_LARGE, message, "capture a smaller area, or the page in several parts")
                .exception();
    }

    static RefusedException overBudget(String message) {
        return Refusal.of(
                        Code.TOO_LARGE,
                        message,
                        "capture a smaller area, or save it as PNG or baseline JPEG, which cost least to decode")
                .exception();
    }

    /** The size that a header claims, unless it is empty or past the limit. */
    static ImageInfo checkedSize(ImageFormat format, long width, long height) throws RefusedException {
        if (width == 0 || height == 0) {
            throw broken(format, "its header gives a size of %d x %d".formatted(width, height));
        }
        if (width > Images.MAX_PIXELS / height) {
            throw tooLarge("the image is %d x %d pixels, and the limit is %d megapixels"
                    .formatted(width, height, Images.MAX_PIXELS / 1_000_000));
        }
        return new ImageInfo(format, (int) width, (int) height);
    }
}
