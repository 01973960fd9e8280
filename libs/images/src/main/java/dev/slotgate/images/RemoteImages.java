package dev.slotgate.images;

import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Refusal;
import dev.slotgate.schemas.RefusedException;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.channels.SocketChannel;

/**
 * Has an {@link ImageServer} validate an image, so that this process decodes nothing. The server is told the size, asks for
 * the parts that it needs, and gives a verdict.
 */
public record RemoteImages(Connector server) implements ImageValidator {
    static final int READ = 0;
    static final int VALID = 1;
    static final int NOT_AN_IMAGE = 2;
    static final int TOO_LARGE = 3;
    static final int LARGEST_PART = 64 * 1024;

    public interface Connector {
        SocketChannel connect() throws IOException;
    }

    @Override
    public ImageInfo validate(SeekableByteChannel bytes) throws RefusedException {
        try (SocketChannel socket = server.connect()) {
            DataInputStream in = new DataInputStream(new BufferedInputStream(Channels.newInputStream(socket)));
            DataOutputStream out = new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(socket)));
            out.writeLong(bytes.size());
            out.flush();
            ByteBuffer part = ByteBuffer.allocate(LARGEST_PART);
            int answer = in.readByte();
            for (; answer == READ; answer = in.readByte()) {
                int count = bytes.position(in.readLong()).read(part.clear().limit(in.readInt()));
                out.writeInt(count);
                out.write(part.array(), 0, part.position());
                out.flush();
            }
            if (answer == VALID) {
                return new ImageInfo(ImageFormat.valueOf(in.readUTF()), in.readInt(), in.readInt());
            }
            throw Refusal.of(answer == TOO_LARGE ? Code.TOO_LARGE : Code.NOT_AN_IMAGE, in.readUTF(), in.readUTF())
                    .exception();
        } catch (IOException | IllegalArgumentException e) {
            throw Refusal.of(
                            Code.BUSY,
                            "the process that decodes images gave no verdict: " + e,
                            "send the request again; it comes back by itself")
                    .exception();
        }
    }
}
