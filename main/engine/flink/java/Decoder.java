package headwater;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.*;
import java.util.regex.Pattern;

/** Tells a key's or a value's format as Headwater does, for JSON, text, whole numbers, UUIDs and a registry's Avro. */
final class Decoder {
    enum Format { JSON, AVRO, INTEGER, UUID, TEXT, BINARY }

    /** `value` is the structure, or else the text. `tagged` are the paths that its schema marks as sensitive. */
    record Payload(Format format, String text, Object value, Set<String> tagged) {
        Payload(Format format, String text) {
            this(format, text, text, Set.of());
        }

        boolean isJson() {
            return format == Format.JSON || format == Format.AVRO || format == Format.INTEGER;
        }
    }

    /** JavaScript's white space. */
    static final String SPACE = "\\t-\\r \\u00a0\\u1680\\u2000-\\u200a\\u2028\\u2029\\u202f\\u205f\\u3000\\ufeff";
    private static final Pattern IS_SPACE = Pattern.compile("[" + SPACE + "]");
    private static final Pattern STARTS_LIKE_JSON = Pattern.compile("\ufeff?[ \t\r\n]*[\"\\[{]");
    private static final int MAX_LIKELY_ID = 1 << 24;

    private final Registry registry;

    Decoder(Json.Members plan) {
        registry = plan.text("registry") == null ? null : new Registry(plan.text("registry"), plan.list("tags"));
    }

    static boolean namesSchema(String header, String side) {
        return header.equals("__" + side + "_schema_id") || header.startsWith("apicurio." + side + ".");
    }

    static String trim(String text) {
        int start = 0, end = text.length();
        while (start < end && isSpace(text.charAt(start))) start++;
        while (end > start && isSpace(text.charAt(end - 1))) end--;
        return text.substring(start, end);
    }

    private static boolean isSpace(char each) {
        return (each <= ' ' || each > '~') && IS_SPACE.matcher(String.valueOf(each)).matches();
    }

    static String utf8(ByteBuffer bytes) {
        try {
            return UTF_8.newDecoder().decode(bytes).toString();
        } catch (CharacterCodingException error) {
            return null;
        }
    }

    /** Null if it is binary. Packed numbers are often valid UTF-8 by accident. */
    static String textOf(byte[] bytes) {
        int sampled = Math.min(bytes.length, 512), controls = 0;
        for (int at = 0; at < bytes.length; at++) {
            int each = bytes[at] & 0xff;
            if (each == 0) return null;
            if (at < sampled && (each < 0x09 || (each > 0x0d && each < 0x20 && each != 0x1b))) controls++;
        }
        return controls * 8 > sampled ? null : utf8(ByteBuffer.wrap(bytes));
    }

    Payload decode(String side, byte[] bytes, Map<String, byte[]> headers) {
        for (String header : headers.keySet())
            if (namesSchema(header, side)) throw new LeftOut("a header names the schema of its " + side);
        String text = textOf(bytes);
        if (text == null) return binary(side, bytes);
        if (!STARTS_LIKE_JSON.matcher(text).lookingAt()) return new Payload(Format.TEXT, text);
        try {
            return new Payload(Format.JSON, text, Json.parse(text), Set.of());
        } catch (LeftOut notJson) {
            return new Payload(Format.TEXT, text);
        }
    }

    private Payload binary(String side, byte[] bytes) {
        int id = bytes.length >= 5 && bytes[0] == 0 ? ByteBuffer.wrap(bytes).getInt(1) : 0;
        Payload guess = guessFixedSize(bytes);
        Avro schema = registry != null && id > 0 && id < MAX_LIKELY_ID ? registry.schema(id) : null;
        if (schema == null) return guess != null ? guess : new Payload(Format.BINARY, HexFormat.of().formatHex(bytes));
        try {
            return schema.read(side, ByteBuffer.wrap(bytes, 5, bytes.length - 5));
        } catch (LeftOut fault) {
            // A whole number or a UUID can start like a schema's id.
            if (guess != null && side.equals("key")) return guess;
            throw fault;
        }
    }

    private static Payload guessFixedSize(byte[] bytes) {
        ByteBuffer buffer = ByteBuffer.wrap(bytes);
        if ((bytes.length == 4 || bytes.length == 8) && (bytes[0] == 0 || buffer.getShort(0) == -1)) {
            String digits = String.valueOf(bytes.length == 4 ? buffer.getInt() : buffer.getLong());
            return new Payload(Format.INTEGER, digits, new Json.Digits(digits), Set.of());
        }
        if (bytes.length != 16) return null;
        UUID uuid = new UUID(buffer.getLong(), buffer.getLong());
        boolean isUuid = uuid.variant() == 2 && uuid.version() >= 1 && uuid.version() <= 8;
        return isUuid ? new Payload(Format.UUID, uuid.toString()) : null;
    }
}
