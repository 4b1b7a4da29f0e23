package headwater;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.*;
import java.time.*;
import java.util.*;
import java.util.regex.*;

/** Reads Avro into the JSON that Headwater shows. Flink's own format would stop the job at a damaged record. */
final class Avro {
    private static final Set<String> NAMED = Set.of("record", "error", "enum", "fixed");
    private static final Pattern TIME = Pattern.compile("(time|timestamp|local-timestamp)-(millis|micros|nanos)");
    /** A null, an empty record and a name take no byte, so a short record could stand for gigabytes. */
    private static final long FREE_VALUES = 250_000, VALUES_A_BYTE = 4, MAX_VALUES = 5_000_000;
    private static final long FREE_CHARS = 1_000_000, CHARS_A_BYTE = 200, MAX_CHARS = 32_000_000;

    private static final class Type {
        String kind, logical = "";
        int size, scale;
        boolean tagged;
        List<String> names = new ArrayList<>();
        /** Of a record's fields, a union's branches, or a collection's items. */
        List<Type> parts = new ArrayList<>();
        Set<String> taggedFields = new HashSet<>();
    }

    private final Map<String, Type> named = new HashMap<>();
    private final List<Pattern> taggedNames = new ArrayList<>();
    private final List<String> sensitiveTags;
    private final Set<String> tagged = new TreeSet<>();
    private final List<Type> openRecords = new ArrayList<>();
    private Type root;
    private ByteBuffer bytes;
    private long valuesLeft, charsLeft;

    /** `texts` has the references first. `pathTags` are tags by a pattern of field names. */
    Avro(List<String> texts, Json.Members pathTags, List<String> sensitiveTags) {
        this.sensitiveTags = sensitiveTags;
        if (pathTags != null)
            pathTags.forEach((pattern, tags) -> {
                if (isSensitive(tags)) taggedNames.add(wildcards(pattern));
            });
        for (String text : texts) root = parse(Json.parse(text), "");
    }

    private static Pattern wildcards(String pattern) {
        return Pattern.compile(Pattern.compile("\\*\\*|.").matcher(pattern).replaceAll(token -> Matcher.quoteReplacement(
            switch (token.group()) {
                case "**" -> ".*";
                case "*" -> "[^.]*";
                case "?" -> ".";
                default -> Pattern.quote(token.group());
            })));
    }

    private boolean isSensitive(Object tags) {
        return tags instanceof List<?> all
            && all.stream().anyMatch(tag -> sensitiveTags.contains(String.valueOf(tag).trim().toLowerCase(Locale.ROOT)));
    }

    private static int countOf(Object written) {
        String text = written instanceof Json.Digits digits ? digits.text() : String.valueOf(written);
        return text.matches("\\d{1,9}(\\.0+)?") ? (int) Double.parseDouble(text) : -1;
    }

    private Type parse(Object node, String space) {
        Type type = new Type();
        if (node instanceof List<?> branches) {
            type.kind = "union";
            for (Object branch : branches) type.parts.add(parse(branch, space));
            return type;
        }
        if (node instanceof String name) {
            type.kind = name;
            return named.getOrDefault(space + "." + name, named.getOrDefault(name, type));
        }
        Json.Members members = (Json.Members) node;
        type.tagged = isSensitive(members.get("confluent:tags"));
        Type inner = parse(members.get("type"), space);
        if (!(members.get("type") instanceof String kind) || named.containsValue(inner)) {
            type.kind = "wrapper";
            type.parts.add(inner);
            return type;
        }
        type.kind = kind;
        type.size = countOf(members.get("size"));
        type.scale = countOf(members.getOrDefault("scale", "0"));
        type.logical = String.valueOf(members.get("logicalType"));
        if (type.logical.equals("decimal") && (type.scale < 0 || countOf(members.get("precision")) < 0)) type.logical = "";
        if (kind.equals("array") || kind.equals("map"))
            type.parts.add(parse(members.get(kind.equals("map") ? "values" : "items"), space));
        if (NAMED.contains(kind)) define(type, members, space);
        return type;
    }

    private void define(Type type, Json.Members members, String outer) {
        String given = members.get("namespace") instanceof String own ? own : outer, own = members.text("name");
        String name = own.contains(".") || given.isEmpty() ? own : given + "." + own;
        named.put(name, type);
        type.names.addAll(members.list("symbols"));
        for (Json.Members field : members.<Json.Members>list("fields")) {
            String fieldName = field.text("name");
            type.names.add(fieldName);
            type.parts.add(parse(field.get("type"), name.substring(0, Math.max(0, name.lastIndexOf('.')))));
            boolean isByName = isTaggedName(name + "." + fieldName) || isTaggedName(name.substring(name.lastIndexOf('.') + 1) + "." + fieldName);
            if (isByName || isSensitive(field.get("confluent:tags"))) type.taggedFields.add(fieldName);
        }
    }

    private boolean isTaggedName(String name) {
        return taggedNames.stream().anyMatch(pattern -> pattern.matcher(name).matches());
    }

    private static boolean hasTags(Type type, Set<Type> seen) {
        return seen.add(type) && (type.tagged || !type.taggedFields.isEmpty() || type.parts.stream().anyMatch(part -> hasTags(part, seen)));
    }

    private boolean isTaggedPath(String path) {
        if (taggedNames.isEmpty()) return false;
        String dotted = path.substring(path.indexOf('.') + 1).replace("[]", "");
        return isTaggedName(dotted) || isTaggedName("$." + dotted);
    }

    Decoder.Payload read(String side, ByteBuffer body) {
        bytes = body.order(ByteOrder.LITTLE_ENDIAN);
        valuesLeft = Math.min(MAX_VALUES, FREE_VALUES + VALUES_A_BYTE * bytes.remaining());
        charsLeft = Math.min(MAX_CHARS, FREE_CHARS + CHARS_A_BYTE * bytes.remaining());
        tagged.clear();
        openRecords.clear();
        try {
            // Confluent's serializers write a schema of plain bytes with no length.
            boolean isRaw = root.kind.equals("bytes") && !root.logical.equals("decimal");
            Object value = isRaw ? binary(root, bytes.remaining()) : read(root, side, 0);
            if (!bytes.hasRemaining()) return new Decoder.Payload(Decoder.Format.AVRO, Json.write(value, false), value, Set.copyOf(tagged));
        } catch (BufferUnderflowException | IndexOutOfBoundsException | ArithmeticException damaged) {
            // Told below.
        }
        throw new LeftOut("its " + side + " does not fit its schema");
    }

    private long zigzag() {
        long bits = 0;
        for (int shift = 0; shift < 70; shift += 7) {
            byte each = bytes.get();
            bits |= (long) (each & 0x7f) << shift;
            if (each >= 0) return (bits >>> 1) ^ -(bits & 1);
        }
        throw new ArithmeticException();
    }

    private int count() {
        return Math.toIntExact(zigzag());
    }

    private byte[] take(int length) {
        byte[] taken = new byte[Objects.checkIndex(length, bytes.remaining() + 1)];
        bytes.get(taken);
        return taken;
    }

    private String string() {
        String text = Decoder.utf8(ByteBuffer.wrap(take(count())));
        if (text == null) throw new LeftOut("a string in it is not UTF-8");
        return text;
    }

    /** For text that comes from the schema. */
    private String counted(String text) {
        if ((charsLeft -= text.length()) < 0) throw new LeftOut("it is too large");
        return text;
    }

    private void eachItem(Runnable visit) {
        for (int count = count(); count != 0; count = count()) {
            // A negative count is followed by the block's size in bytes.
            if (count < 0) zigzag();
            for (int left = Math.abs(count); left > 0; left--) visit.run();
        }
    }

    private Object read(Type type, String path, int depth) {
        if (depth > Json.MAX_DEPTH || valuesLeft-- < 0) throw new LeftOut("it is too deep or too large");
        if (type.tagged) tagged.add(path);
        switch (type.kind) {
            case "null": return null;
            case "boolean": return List.of(false, true).get(bytes.get());
            case "int": return integer(type, count());
            case "long": return integer(type, zigzag());
            case "float": return shortReal(bytes.getFloat());
            case "double": return real(bytes.getDouble());
            case "string": return string();
            case "bytes": return binary(type, count());
            case "fixed": return binary(type, type.size);
            case "enum": return counted(type.names.get(count()));
            case "wrapper": return read(type.parts.get(0), path, depth);
            case "union": return read(type.parts.get(count()), path, depth);
            case "array":
                Json.Items items = new Json.Items();
                eachItem(() -> items.add(read(type.parts.get(0), path + "[]", depth + 1)));
                return items;
            case "map":
                Json.Members entries = new Json.Members();
                eachItem(() -> entries.put(string(), read(type.parts.get(0), path + "[]", depth + 1)));
                return entries;
            case "record", "error":
                // A record within itself has no end of paths, so its tags count for the whole of it.
                if (openRecords.contains(type) && hasTags(type, new HashSet<>())) tagged.add(path);
                openRecords.add(type);
                Json.Members fields = new Json.Members();
                for (int at = 0; at < type.names.size(); at++) {
                    String name = counted(type.names.get(at)), inner = Rule.childPath(path, name);
                    if (isTaggedPath(inner) || type.taggedFields.contains(name)) tagged.add(inner);
                    fields.put(name, read(type.parts.get(at), inner, depth + 1));
                }
                openRecords.remove(openRecords.size() - 1);
                return fields;
            default: throw new LeftOut("its schema names a type that it does not define");
        }
    }

    private static Object real(double value) {
        if (!Double.isFinite(value)) return String.valueOf(value);
        return new Json.Digits(Double.compare(value, -0.0) == 0 ? "-0.0" : Json.number(value));
    }

    private static Object shortReal(float value) {
        if (value == 0 || !Float.isFinite(value)) return real(value);
        for (int digits = 6; ; digits++) {
            double near = Double.parseDouble(Json.rounded(value, digits).toString());
            if ((float) near == value) return real(near);
        }
    }

    private Object binary(Type type, int length) {
        byte[] taken = take(length);
        if (type.logical.equals("decimal")) {
            if (length > 1000 || type.scale > 2000) throw new LeftOut("a decimal in it has thousands of digits");
            return new Json.Digits(counted(new BigDecimal(length == 0 ? BigInteger.ZERO : new BigInteger(taken), type.scale).toPlainString()));
        }
        ByteBuffer fixed = ByteBuffer.wrap(taken);
        if (type.logical.equals("uuid") && type.size == 16) return new UUID(fixed.getLong(), fixed.getLong()).toString();
        if (!type.logical.equals("duration") || type.size != 12) return Base64.getEncoder().encodeToString(taken);
        Json.Members duration = new Json.Members();
        for (String part : List.of("months", "days", "milliseconds"))
            duration.put(part, new Json.Digits(Integer.toUnsignedString(fixed.order(ByteOrder.LITTLE_ENDIAN).getInt())));
        return duration;
    }

    private static String date(long days) {
        return days < -719_528 || days > 2_932_896 ? null : LocalDate.ofEpochDay(days).toString();
    }

    /** A time that no calendar can show stays a number. */
    private static Object integer(Type type, long ticks) {
        Object plain = new Json.Digits(String.valueOf(ticks));
        boolean isInt = type.kind.equals("int");
        if (isInt && type.logical.equals("date")) return Objects.requireNonNullElse(date(ticks), plain);
        Matcher time = TIME.matcher(type.logical);
        if (!time.matches() || isInt != type.logical.equals("time-millis")) return plain;
        int digits = 3 + 3 * List.of("millis", "micros", "nanos").indexOf(time.group(2));
        long unit = (long) Math.pow(10, digits), seconds = Math.floorDiv(ticks, unit);
        long days = Math.floorDiv(seconds, 86_400), rest = Math.floorMod(seconds, 86_400);
        String clock = String.format(Locale.ROOT, "%02d:%02d:%02d.%0" + digits + "d", rest / 3600, rest / 60 % 60, rest % 60, Math.floorMod(ticks, unit));
        if (time.group(1).equals("time")) return days == 0 ? clock : plain;
        return date(days) == null ? plain : date(days) + "T" + clock + (time.group(1).equals("timestamp") ? "Z" : "");
    }
}
