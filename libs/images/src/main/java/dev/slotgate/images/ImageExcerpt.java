package dev.slotgate.images;

import java.io.IOException;
import java.util.List;
import javax.imageio.stream.ImageInputStreamImpl;

/**
 * Chosen spans of a file as one stream for a decoder, with no cache. A read stops at the end of its span, so a decoder
 * comes back, and has its time checked, at least once for each.
 */
final class ImageExcerpt extends ImageInputStreamImpl {
    private final ImageBytes bytes;
    private final List<Span> spans;
    private final Allowance allowance;
    private final long length;
    private int current;
    private long currentStart;

    ImageExcerpt(ImageBytes bytes, List<Span> spans, Allowance allowance) {
        this.bytes = bytes;
        this.spans = spans;
        this.allowance = allowance;
        this.length = spans.stream().mapToLong(Span::length).sum();
    }

    @Override
    public long length() {
        return length;
    }

    @Override
    public int read() throws IOException {
        bitOffset = 0;
        if (streamPos >= length) {
            return -1;
        }
        int value = bytes.at(filePosition());
        streamPos++;
        return value;
    }

    @Override
    public int read(byte[] target, int offset, int wanted) throws IOException {
        allowance.checkTime();
        bitOffset = 0;
        if (streamPos >= length) {
            return wanted == 0 ? 0 : -1;
        }
        long position = filePosition();
        int count = (int) Math.min(wanted, spans.get(current).end() - position);
        bytes.copy(position, target, offset, count);
        streamPos += count;
        return count;
    }

    private long filePosition() {
        while (streamPos < currentStart) {
            current--;
            currentStart -= spans.get(current).length();
        }
        while (streamPos >= currentStart + spans.get(current).length()) {
            currentStart += spans.get(current).length();
            current++;
        }
        return spans.get(current).start() + streamPos - currentStart;
    }
}
