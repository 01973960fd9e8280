package dev.slotgate.images;

import dev.slotgate.schemas.RefusedException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;

/**
 * Inflates a PNG's pixel data as it comes, and checks that it is the rows that the header promises. The filters are not
 * undone: a row that names a known filter decodes, whatever its bytes.
 */
final class PngPixels implements AutoCloseable {
    private static final int LAST_FILTER = 4;

    private final Inflater inflater = new Inflater();
    private final byte[] inflated = new byte[64 * 1024];
    private final Allowance allowance;
    private final Queue<PngHeader.Rows> passes;
    private long rowsBegun;

    /** A position in the inflated data. */
    private long nextRow;

    PngPixels(PngHeader header, Allowance allowance) {
        this.passes = new ArrayDeque<>(header.rows());
        this.allowance = allowance;
    }

    /** Bytes after the end of the zlib stream are ignored, as decoders do. */
    void accept(ByteBuffer compressed) throws RefusedException {
        allowance.checkTime();
        inflater.setInput(compressed);
        try {
            for (int count; (count = inflater.inflate(inflated)) > 0; ) {
                allowance.checkTime();
                checkRows(inflater.getBytesWritten() - count, inflater.getBytesWritten());
            }
        } catch (DataFormatException e) {
            throw Png.broken("its compressed pixel data is damaged (" + e.getMessage() + ")");
        }
    }

    private void checkRows(long start, long end) throws RefusedException {
        while (nextRow < end) {
            PngHeader.Rows pass = passes.peek();
            if (pass == null) {
                throw Png.broken("it holds more pixel data than its header declares");
            }
            int filter = inflated[(int) (nextRow - start)] & 0xff;
            if (filter > LAST_FILTER) {
                throw Png.broken("one of its rows names the unknown filter " + filter);
            }
            nextRow += pass.length();
            if (++rowsBegun == pass.count()) {
                passes.remove();
                rowsBegun = 0;
            }
        }
    }

    void requireComplete() throws RefusedException {
        if (!inflater.finished() || !passes.isEmpty() || inflater.getBytesWritten() < nextRow) {
            throw Png.broken("its compressed pixel data is incomplete");
        }
    }

    @Override
    public void close() {
        inflater.end();
    }
}
