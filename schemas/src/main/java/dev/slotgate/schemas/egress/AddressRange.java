package dev.slotgate.schemas.egress;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.regex.Pattern;

/** IPv4 or IPv6 addresses that share their first bits. */
public record AddressRange(InetAddress first, int bits) {
    private static final String BYTE = "(25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9])";
    private static final Pattern V4 = Pattern.compile(BYTE + "(\\." + BYTE + "){3}");
    private static final Pattern V6 = Pattern.compile("[0-9a-fA-F]*:[0-9a-fA-F:.]+");

    /**
     * A lone address is a range of one.
     *
     * @throws IllegalArgumentException with the rest of a sentence about the text
     */
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public static AddressRange parse(String written) {
        String[] parts = written.strip().split("/", 2);
        InetAddress first = address(parts[0]);
        int width = first.getAddress().length * Byte.SIZE;
        if (parts.length == 2 && (!parts[1].matches("[0-9]{1,3}") || Integer.parseInt(parts[1]) > width)) {
            throw new IllegalArgumentException("is not a network such as 10.20.0.0/16");
        }
        int bits = parts.length == 2 ? Integer.parseInt(parts[1]) : width;
        int lowest = new BigInteger(1, first.getAddress()).getLowestSetBit();
        if (lowest >= 0 && lowest < width - bits) {
            throw new IllegalArgumentException("is not the first address of a /" + bits + " network");
        }
        return new AddressRange(first, bits);
    }

    /** Reads an address, and never looks a name up. */
    public static InetAddress address(String written) {
        String text = written.strip();
        try {
            if (V4.matcher(text).matches() || V6.matcher(text).matches()) {
                return InetAddress.getByName(text.contains(":") ? "[" + text + "]" : text);
            }
            throw new UnknownHostException(text);
        } catch (UnknownHostException e) {
            throw new IllegalArgumentException("is not an IP address", e);
        }
    }

    public boolean contains(InetAddress address) {
        return address.getAddress().length == first.getAddress().length
                && prefix(address).equals(prefix(first));
    }

    private BigInteger prefix(InetAddress address) {
        byte[] bytes = address.getAddress();
        return new BigInteger(1, bytes).shiftRight(bytes.length * Byte.SIZE - bits);
    }

    @JsonValue
    @Override
    public String toString() {
        return first.getHostAddress() + "/" + bits;
    }
}
