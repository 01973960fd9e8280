package dev.slotgate.images;

import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.RefusedException;
import dev.slotgate.schemas.Text;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.NonWritableChannelException;
import java.nio.channels.SeekableByteChannel;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** The other end of {@link RemoteImages}. It opens no file. */
public final class ImageServer {
    private static final int LONGEST_MESSAGE = 2000;

    private ImageServer() {}

    /** Returns only by failing. */
    public static void serve(ServerSocketChannel listener) throws IOException {
        ExecutorService threads = Executors.newCachedThreadPool();
        while (true) {
            SocketChannel caller = listener.accept();
            threads.execute(() -> answer(caller));
        }
    }

    private static void answer(SocketChannel caller) {
        try (caller) {
            DataInputStream in = new DataInputStream(Channels.newInputStream(caller));
            DataOutputStream out = new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(caller)));
            try {
                ImageInfo image = Images.validate(new CallersFile(in, out));
                out.writeByte(RemoteImages.VALID);
                out.writeUTF(image.format().name());
                out.writeInt(image.width());
                out.writeInt(image.height());
            } catch (RefusedException e) {
                out.writeByte(
                        e.refusal().code() == Code.TOO_LARGE ? RemoteImages.TOO_LARGE : RemoteImages.NOT_AN_IMAGE);
                out.writeUTF(Text.shorten(e.refusal().message(), LONGEST_MESSAGE));
                out.writeUTF(e.refusal().fix());
            }
            out.flush();
        } catch (IOException e) {
            // The caller has gone, or sees the connection end.
        }
    }

    private static final class CallersFile implements SeekableByteChannel {
        private final DataInputStream in;
        private final DataOutputStream out;
        private final long size;
        private long position;

        CallersFile(DataInputStream in, DataOutputStream out) throws IOException {
            this.in = in;
            this.out = out;
            this.size = in.readLong();
        }

        @Override
        public int read(ByteBuffer target) throws IOException {
            out.writeByte(RemoteImages.READ);
            out.writeLong(position);
            out.writeInt(Math.min(target.remaining(), RemoteImages.LARGEST_PART));
            out.flush();
            int count = in.readInt();
            byte[] part = new byte[Math.max(0, count)];
            in.readFully(part);
            target.put(part);
            position += part.length;
            return count;
        }

        @Override
        public long position() {
            return position;
        }

        @Override
        public SeekableByteChannel position(long next) {
            position = next;
            return this;
        }

        @Override
        public long size() {
            return size;
        }

        @Override
        public int write(ByteBuffer source) {
            throw new NonWritableChannelException();
        }

        @Override
        public SeekableByteChannel truncate(long length) {
            throw new NonWritableChannelException();
        }

        @Override
        public boolean isOpen() {
            return true;
        }

        @Override
        public void close() {}
    }
}
